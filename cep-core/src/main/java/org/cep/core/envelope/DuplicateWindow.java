package org.cep.core.envelope;

/**
 * The PRP sequence numbers under which one device's frames were lately delivered. A number that is forgotten too soon
 * lets a frame through twice, and never loses one.
 */
public final class DuplicateWindow {
    static final int SIZE = 1024;

    /** Less than a device takes to restart, or to use every number at 100 Mbit/s. */
    static final long MEMORY_MILLIS = 400;

    // The time of the delivery in milliseconds, a set bit, and the 16 bits of the number. Zero is a free place.
    private final long[] delivered = new long[2 * SIZE];

    /**
     * Notes a frame that has proved authentic. Returns false if its copy from the other LAN came first. Frames with shared
     * tags are kept apart, so that one who can forge those cannot shut out the others.
     */
    public boolean accept(int sequence, boolean sharedTags, long nowNanos) {
        int place = sequence % SIZE + (sharedTags ? SIZE : 0);
        long nowMillis = nowNanos / 1_000_000;
        long last = delivered[place];
        long number = 1L << 16 | sequence;
        if ((last & 0x1FFFF) == number && Math.abs(nowMillis - (last >> 17)) < MEMORY_MILLIS) {
            return false;
        }
        delivered[place] = nowMillis << 17 | number;
        return true;
    }
}
