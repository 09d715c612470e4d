package org.cep.core.meter;

import org.jspecify.annotations.Nullable;

/** A stream's rate, measured from frame to frame so that a slow heartbeat has a steady one. */
record Rate(long frames, long atNanos, double perSecond) {
    private static final long WINDOW_NANOS = 900_000_000;

    static Rate after(@Nullable Rate earlier, Meter.Reading reading) {
        Rate from = earlier != null ? earlier : new Rate(1, reading.firstNanos(), 0);
        long span = reading.lastNanos() - from.atNanos;
        double perSecond = span > 0 ? (reading.frames() - from.frames) * 1e9 / span : 0;
        if (span >= WINDOW_NANOS) {
            return new Rate(reading.frames(), reading.lastNanos(), perSecond);
        }
        // Until the first window is full, a rough rate is better than none.
        return from.frames == 1 ? new Rate(1, from.atNanos, perSecond) : from;
    }
}
