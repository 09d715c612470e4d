package org.cep.appliance.run;

/** Tells how much a forwarding loop has to do, and so how many wake-ups it can afford. */
final class LoadMeter {
    enum Load {
        /** Each frame may wake two threads. */
        LIGHT,
        /** A second thread would take more from the host than it gives. */
        HEAVY,
        /** Being woken for each frame would cost even one thread more than carrying them. */
        HIGH_RATE
    }

    /** Much longer than a burst of trips, or of frames after a stall, which must not be taken for a load. */
    private static final long WINDOW_NANOS = 50_000_000;

    private static final long HEAVY_NANOS_PER_WINDOW = WINDOW_NANOS / 3;

    /** Over six SV streams. */
    private static final int HIGH_FRAMES_PER_WINDOW = 1600;

    /** A short gap in the frames is no end of the load. */
    private static final long HOLD_NANOS = 100_000_000;

    private long windowStartNanos;
    private int frames;
    private long workNanos;
    private long heavyUntilNanos;
    private long highUntilNanos;

    LoadMeter(long nowNanos) {
        windowStartNanos = nowNanos;
        heavyUntilNanos = nowNanos;
        highUntilNanos = nowNanos;
    }

    /** The loop took so many frames between these times. Returns the load with that. */
    Load add(int taken, long startNanos, long endNanos) {
        if (startNanos - windowStartNanos >= WINDOW_NANOS) {
            windowStartNanos = startNanos;
            frames = 0;
            workNanos = 0;
        }
        frames += taken;
        workNanos += endNanos - startNanos;
        if (frames >= HIGH_FRAMES_PER_WINDOW) {
            highUntilNanos = endNanos + HOLD_NANOS;
        }
        if (workNanos >= HEAVY_NANOS_PER_WINDOW) {
            heavyUntilNanos = endNanos + HOLD_NANOS;
        }
        return endNanos - highUntilNanos < 0
                ? Load.HIGH_RATE
                : endNanos - heavyUntilNanos < 0 ? Load.HEAVY : Load.LIGHT;
    }
}
