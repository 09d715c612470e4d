package org.cep.bench.devices;

import java.util.List;
import org.cep.core.frame.FrameSink;

/** Publishes a feeder's currents and voltages as 9-2LE, one sample in each frame. */
public final class MergingUnit implements AutoCloseable {
    public static final int FRAMES_PER_SECOND = 4_800;

    private static final int LOCALLY_SYNCHRONISED = 1;

    private final StreamAddress address;
    private final String svId;
    private final Feeder feeder;
    private final FrameSink port;
    private final Activity activity = new Activity("merging-unit", this::stream);
    private long count;

    public MergingUnit(StreamAddress address, String svId, Feeder feeder, FrameSink port) {
        this.address = address;
        this.svId = svId;
        this.feeder = feeder;
        this.port = port;
    }

    public void start() {
        activity.start();
    }

    /** Sends the next sample now, for a caller that keeps time itself in place of {@link #start}. */
    public void step() {
        var sample = new SampledValues.Sample(
                svId, (int) (count % FRAMES_PER_SECOND), 1, LOCALLY_SYNCHRONISED, feeder.sample(count));
        byte[] frame = new SampledValues(address, List.of(sample)).encode();
        count++;
        port.send(frame, frame.length);
    }

    /** Every deadline is counted from the start, so a late frame delays no other and the rate cannot drift. */
    private void stream() {
        long secondNanos = System.nanoTime();
        while (true) {
            for (long sample = 0; sample < FRAMES_PER_SECOND; sample++) {
                if (!activity.sleepUntil(secondNanos + sample * 1_000_000_000 / FRAMES_PER_SECOND)) {
                    return;
                }
                step();
            }
            secondNanos += 1_000_000_000;
        }
    }

    /** No frame is sent after this returns. */
    @Override
    public void close() {
        activity.stop();
    }
}
