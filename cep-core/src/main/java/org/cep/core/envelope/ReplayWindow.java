package org.cep.core.envelope;

/** Remembers which recent counters were seen, in a ring of bits (the method of RFC 6479). */
final class ReplayWindow {
    private static final int WORDS = 128;

    /** How far behind the newest a counter may be: 100 ms of a full 100 Mbit/s link. */
    static final int SIZE = (WORDS - 1) * Long.SIZE;

    private final long[] seen = new long[WORDS];
    private final long floor;
    private long newest;

    ReplayWindow(long floor) {
        this.floor = floor;
        this.newest = floor;
    }

    long floor() {
        return floor;
    }

    boolean isFresh(long counter) {
        return counter > newest
                || (counter >= floor && newest - counter < SIZE && (seen[word(counter >>> 6)] & 1L << counter) == 0);
    }

    void mark(long counter) {
        if (counter > newest) {
            long entered = Math.min(WORDS, (counter >>> 6) - (newest >>> 6));
            for (int i = 1; i <= entered; i++) {
                seen[word((newest >>> 6) + i)] = 0;
            }
            newest = counter;
        }
        seen[word(counter >>> 6)] |= 1L << counter;
    }

    private static int word(long block) {
        return (int) (block & (WORDS - 1));
    }
}
