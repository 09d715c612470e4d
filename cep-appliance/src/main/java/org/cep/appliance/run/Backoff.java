package org.cep.appliance.run;

/**
 * How long a data thread stays away after it found the other in the loop. Mostly not at all, so that the next frame has
 * two threads again. But while frames wait, each wait for one ends at once, and it must not spin at real-time priority.
 */
final class Backoff {
    private static final int MISSES_IN_A_ROW = 16;

    /** A thread that missed again within this time has not slept. */
    private static final long IN_A_ROW_NANOS = 50_000;

    private static final long SHORT_NANOS = 100_000;

    /** Under load the other thread does not leave the loop. */
    private static final long LONG_NANOS = 20_000_000;

    private long missedNanos;
    private int misses;

    long afterMiss(boolean loaded, long nowNanos) {
        misses = nowNanos - missedNanos < IN_A_ROW_NANOS ? misses + 1 : 1;
        missedNanos = nowNanos;
        return loaded ? LONG_NANOS : misses >= MISSES_IN_A_ROW ? SHORT_NANOS : 0;
    }
}
