package org.cep.core.crypto;

import static org.cep.core.crypto.Ring.N;
import static org.cep.core.crypto.Ring.Q;

import org.bouncycastle.crypto.digests.SHAKEDigest;

/**
 * Turns ML-KEM's polynomials into bytes and back, and samples them (FIPS 203, section 4.2). Only {@link #uniform},
 * whose seed is public, branches on data.
 */
final class RingCodec {
    /** The width of an uncompressed coefficient. */
    static final int FULL = 12;

    private static final int SHAKE128_BLOCK = 168;

    private RingCodec() {}

    static int length(int width) {
        return (N >> 3) * width;
    }

    /** ByteEncode (algorithm 5). */
    static void encode(int[] f, int width, byte[] out, int offset) {
        int at = offset;
        int bits = 0;
        int held = 0;
        for (int coefficient : f) {
            bits |= coefficient << held;
            for (held += width; held >= Byte.SIZE; held -= Byte.SIZE) {
                out[at++] = (byte) bits;
                bits >>>= Byte.SIZE;
            }
        }
    }

    /** ByteDecode (algorithm 6), without the reduction of full-width values. */
    static int[] decode(byte[] in, int offset, int width) {
        int[] f = new int[N];
        int at = offset;
        int bits = 0;
        int held = 0;
        for (int i = 0; i < N; i++) {
            for (; held < width; held += Byte.SIZE) {
                bits |= (in[at++] & 0xFF) << held;
            }
            f[i] = bits & ((1 << width) - 1);
            bits >>>= width;
            held -= width;
        }
        return f;
    }

    /** Equation 4.7, in place. */
    static int[] compress(int[] f, int width) {
        for (int i = 0; i < N; i++) {
            f[i] = Ring.quotient((f[i] << width) + (Q >> 1)) & ((1 << width) - 1);
        }
        return f;
    }

    /** Equation 4.8, in place. */
    static int[] decompress(int[] f, int width) {
        for (int i = 0; i < N; i++) {
            f[i] = (f[i] * Q + (1 << (width - 1))) >> width;
        }
        return f;
    }

    /** SampleNTT (algorithm 7) for one entry of the matrix. */
    static int[] uniform(byte[] rho, int row, int column) {
        SHAKEDigest xof = new SHAKEDigest(128);
        xof.update(rho, 0, rho.length);
        xof.update((byte) column);
        xof.update((byte) row);
        int[] f = new int[N];
        byte[] block = new byte[SHAKE128_BLOCK];
        int filled = 0;
        while (filled < N) {
            xof.doOutput(block, 0, block.length);
            for (int at = 0; at < block.length && filled < N; at += 3) {
                int first = (block[at] & 0xFF) | ((block[at + 1] & 0x0F) << 8);
                int second = ((block[at + 1] & 0xF0) >> 4) | ((block[at + 2] & 0xFF) << 4);
                if (first < Q) {
                    f[filled++] = first;
                }
                if (second < Q && filled < N) {
                    f[filled++] = second;
                }
            }
        }
        return f;
    }

    /** SamplePolyCBD (algorithm 8) of PRF(seed, index), for an eta of 2 or 3. */
    static int[] noise(byte[] seed, int index, int eta) {
        int[] f = decode(Shake.shake256(length(2 * eta), seed, new byte[] {(byte) index}), 0, 2 * eta);
        for (int i = 0; i < N; i++) {
            f[i] = Ring.reduce(Q + ones(f[i] & ((1 << eta) - 1)) - ones(f[i] >> eta));
        }
        return f;
    }

    private static int ones(int threeBits) {
        return (threeBits & 1) + ((threeBits >> 1) & 1) + (threeBits >> 2);
    }
}
