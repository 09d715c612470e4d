package org.cep.appliance.run;

/** Tells when frames come so fast that being woken for each would cost a data thread more than carrying them. */
final class FrameRate {
    /** Over six SV streams. */
    private static final int HIGH_PER_WINDOW = 1600;

    /** Much longer than a burst of trips, or of frames after a stall, which must not be taken for a high rate. */
    private static final long WINDOW_NANOS = 50_000_000;

    /** A short gap in the frames is no end of the load. */
    private static final long HOLD_NANOS = 100_000_000;

    private long windowStartNanos;
    private int frames;
    private long highUntilNanos;

    FrameRate(long nowNanos) {
        windowStartNanos = nowNanos;
        highUntilNanos = nowNanos;
    }

    void countFrame(long nowNanos) {
        if (nowNanos - windowStartNanos >= WINDOW_NANOS) {
            windowStartNanos = nowNanos;
            frames = 0;
        }
        if (++frames == HIGH_PER_WINDOW) {
            highUntilNanos = nowNanos + HOLD_NANOS;
        }
    }

    boolean isHigh(long nowNanos) {
        return nowNanos - highUntilNanos < 0;
    }
}
