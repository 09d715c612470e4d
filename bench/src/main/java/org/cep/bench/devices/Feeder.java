package org.cep.bench.devices;

import java.util.ArrayList;
import java.util.List;

/**
 * The primary plant: a 60 Hz, 110 kV feeder and its breaker. Its time is the merging unit's count of samples, so a
 * busy host cannot change what the relay sees.
 */
public final class Feeder {
    public static final int SAMPLES_PER_CYCLE = 80;
    public static final int LOAD_AMPERES = 400;
    public static final int FAULT_AMPERES = 8_000;

    private static final double PHASE_VOLTS = 110_000 / Math.sqrt(3);

    /** The breaker takes two cycles to interrupt the current. */
    private static final int ARCING_SAMPLES = 2 * SAMPLES_PER_CYCLE;

    private boolean faultDue;
    private boolean faulted;
    private boolean open;
    private int arcing;
    private long faultNanos;
    private long openedNanos;

    /** Shorts phase A to earth until the breaker clears it. Every fault starts at the same point on the wave. */
    public synchronized void fault() {
        faultDue = true;
    }

    public synchronized void openBreaker() {
        if (!open) {
            open = true;
            arcing = ARCING_SAMPLES;
            openedNanos = System.nanoTime();
        }
    }

    public synchronized void closeBreaker() {
        open = false;
    }

    public synchronized boolean breakerOpen() {
        return open;
    }

    public synchronized boolean faulted() {
        return faultDue || faulted;
    }

    /** From the last fault's first sample to the last command that opened the breaker. */
    public synchronized long tripNanos() {
        return openedNanos - faultNanos;
    }

    /** The eight 9-2LE channels at the next sample. */
    synchronized List<SampledValues.Channel> sample(long count) {
        int point = (int) (count % SAMPLES_PER_CYCLE);
        if (faultDue && point == 0) {
            faultDue = false;
            faulted = true;
            faultNanos = System.nanoTime();
        }
        boolean conducting = !open || arcing > 0;
        arcing = Math.max(0, arcing - 1);
        faulted &= conducting;
        double load = conducting ? LOAD_AMPERES * 1000.0 : 0;
        List<SampledValues.Channel> channels = new ArrayList<>();
        addPhases(channels, point, faulted ? FAULT_AMPERES * 1000.0 : load, load);
        addPhases(channels, point, PHASE_VOLTS * (faulted ? 30 : 100), PHASE_VOLTS * 100);
        return channels;
    }

    private static void addPhases(List<SampledValues.Channel> channels, int point, double rmsOfA, double rmsOfOthers) {
        int neutral = 0;
        for (int phase = 0; phase < 3; phase++) {
            double angle = 2 * Math.PI * ((double) point / SAMPLES_PER_CYCLE - phase / 3.0);
            int value = (int) Math.round((phase == 0 ? rmsOfA : rmsOfOthers) * Math.sqrt(2) * Math.sin(angle));
            channels.add(new SampledValues.Channel(value, SampledValues.Channel.GOOD));
            neutral += value;
        }
        channels.add(new SampledValues.Channel(neutral, SampledValues.Channel.DERIVED));
    }
}
