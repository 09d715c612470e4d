package org.cep.core.frame;

import org.cep.core.wire.BigEndian;

/** A fast hash for telling frames apart. It does not resist one who chooses the input. */
public final class QuickHash {
    private QuickHash() {}

    public static long mix(long hash, long value) {
        long mixed = (hash ^ value) * 0x9E3779B97F4A7C15L;
        return mixed ^ (mixed >>> 29);
    }

    public static long of(long seed, byte[] bytes, int from, int to) {
        long hash = seed;
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            hash = mix(hash, BigEndian.i64(bytes, at));
        }
        for (; at < to; at++) {
            hash = mix(hash, bytes[at]);
        }
        return hash;
    }
}
