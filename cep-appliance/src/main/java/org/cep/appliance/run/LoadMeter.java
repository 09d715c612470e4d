package org.cep.appliance.run;

/** Tells how fast frames come, and so how many wake-ups a forwarding loop can afford. */
final class LoadMeter {
    enum Load {
        /** Each frame may wake two threads. */
        LIGHT,
        /** Waking a second thread too would cost too much processor time. */
        HEAVY,
        /** Being woken for each frame would cost even one thread more than carrying them. */
        HIGH_RATE
    }

    /** Much longer than a burst of trips, or of frames after a stall, which must not be taken for a load. */
    private static final long WINDOW_NANOS = 50_000_000;

    /** Over two SV streams. */
    private static final int HEAVY_PER_WINDOW = 550;

    /** Over six. */
    private static final int HIGH_PER_WINDOW = 1600;

    /** A short gap in the frames is no end of the load. */
    private static final long HOLD_NANOS = 100_000_000;

    private long windowStartNanos;
    private int frames;
    private long heavyUntilNanos;
    private long highUntilNanos;

    LoadMeter(long nowNanos) {
        windowStartNanos = nowNanos;
        heavyUntilNanos = nowNanos;
        highUntilNanos = nowNanos;
    }

    void countFrame(long nowNanos) {
        if (nowNanos - windowStartNanos >= WINDOW_NANOS) {
            windowStartNanos = nowNanos;
            frames = 0;
        }
        if (++frames >= HEAVY_PER_WINDOW) {
            heavyUntilNanos = nowNanos + HOLD_NANOS;
        }
        if (frames >= HIGH_PER_WINDOW) {
            highUntilNanos = nowNanos + HOLD_NANOS;
        }
    }

    Load load(long nowNanos) {
        return nowNanos - highUntilNanos < 0
                ? Load.HIGH_RATE
                : nowNanos - heavyUntilNanos < 0 ? Load.HEAVY : Load.LIGHT;
    }
}
