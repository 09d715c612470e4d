package org.cep.appliance.run;

/** Tells when frames come so fast that being woken for each would cost a data thread more than carrying them. */
final class FrameRate {
    /** Over six SV streams. */
    static final int HIGH_PER_WINDOW = 320;

    /** Longer than a burst of trips, which must not be taken for a high rate. */
    static final long WINDOW_NANOS = 10_000_000;

    private long windowStartNanos;
    private int frames;
    private boolean high;

    FrameRate(long nowNanos) {
        windowStartNanos = nowNanos;
    }

    void countFrame() {
        frames++;
    }

    /** Whether the rate was high over the last whole window. */
    boolean isHigh(long nowNanos) {
        long elapsedNanos = nowNanos - windowStartNanos;
        if (elapsedNanos >= WINDOW_NANOS) {
            high = frames >= HIGH_PER_WINDOW * (elapsedNanos / WINDOW_NANOS);
            frames = 0;
            windowStartNanos = nowNanos;
        }
        return high;
    }
}
