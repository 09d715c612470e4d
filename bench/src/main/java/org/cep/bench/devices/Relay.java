package org.cep.bench.devices;

import java.util.function.Consumer;

/** An instantaneous overcurrent relay: it trips while any phase's RMS current over the last cycle is too high. */
public final class Relay {
    public static final int PICKUP_AMPERES = 1_200;

    private static final double RESET_RATIO = 0.95;
    private static final int PHASES = 3;

    private final StreamAddress stream;
    private final String svId;
    private final Consumer<Boolean> tripOutput;
    private final double[][] squares = new double[PHASES][Feeder.SAMPLES_PER_CYCLE];
    private volatile boolean tripping;

    /** The output is told of each change, on the thread that brought the sample. */
    public Relay(StreamAddress stream, String svId, Consumer<Boolean> tripOutput) {
        this.stream = stream;
        this.svId = svId;
        this.tripOutput = tripOutput;
    }

    /** Takes any frame, from one thread, and ignores all but its own stream. */
    public void receive(byte[] frame, int length) {
        SampledValues.decode(frame, length)
                .filter(values -> values.address().sameStream(stream))
                .ifPresent(values -> values.samples().forEach(this::measure));
    }

    public boolean tripping() {
        return tripping;
    }

    private void measure(SampledValues.Sample sample) {
        if (!sample.svId().equals(svId) || sample.channels().size() < PHASES) {
            return;
        }
        double highest = 0;
        for (int phase = 0; phase < PHASES; phase++) {
            double amperes = sample.channels().get(phase).value() / 1000.0;
            squares[phase][sample.smpCnt() % Feeder.SAMPLES_PER_CYCLE] = amperes * amperes;
            double sum = 0;
            for (double square : squares[phase]) {
                sum += square;
            }
            highest = Math.max(highest, Math.sqrt(sum / Feeder.SAMPLES_PER_CYCLE));
        }
        boolean trip = highest > PICKUP_AMPERES * (tripping ? RESET_RATIO : 1);
        if (trip != tripping) {
            tripOutput.accept(trip);
            tripping = trip;
        }
    }
}
