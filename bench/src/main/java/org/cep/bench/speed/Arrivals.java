package org.cep.bench.speed;

import java.util.Arrays;

/** Keeps count of the streams' frames as a subscriber does, to which one that comes after its successor is useless. */
final class Arrivals {
    private final long[] expected;
    private long inOrder;
    private long outOfOrder;
    private long longestGap;

    Arrivals(int streams) {
        expected = new long[streams];
    }

    /** Returns whether the frame was in order. */
    boolean add(int stream, long tick) {
        if (tick < expected[stream]) {
            outOfOrder++;
            return false;
        }
        longestGap = Math.max(longestGap, tick - expected[stream]);
        expected[stream] = tick + 1;
        inOrder++;
        return true;
    }

    long inOrder() {
        return inOrder;
    }

    long outOfOrder() {
        return outOfOrder;
    }

    /** The most consecutive frames that one stream lacks, if each had so many sent. */
    long longestLossRun(long ticks) {
        return Math.max(longestGap, ticks - Arrays.stream(expected).min().orElse(0));
    }
}
