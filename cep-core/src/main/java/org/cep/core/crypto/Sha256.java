package org.cep.core.crypto;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.cep.core.wire.BigEndian;

/** SHA-256 for one thread, with no allocation. */
public final class Sha256 {
    static final int BLOCK = 64;

    private final JdkDigest digest = new JdkDigest(Kdf.HKDF_SHA256);

    /** For each of these first blocks, which it erases, the state after it as eight little-endian words. */
    static Secret statesAfter(byte[]... blocks) {
        ByteBuffer states = ByteBuffer.allocate(blocks.length * Hashes.LENGTH).order(ByteOrder.LITTLE_ENDIAN);
        for (byte[] block : blocks) {
            SHA256Digest digest = new SHA256Digest();
            digest.update(block, 0, BLOCK);
            // Bouncy Castle puts the eight words after 16 bytes of buffer and counts.
            byte[] encoded = digest.getEncodedState();
            for (int word = 0; word < Hashes.LENGTH / Integer.BYTES; word++) {
                states.putInt(BigEndian.i32(encoded, 16 + word * Integer.BYTES));
            }
            Arrays.fill(encoded, (byte) 0);
            Arrays.fill(block, (byte) 0);
            digest.reset();
        }
        return Secret.taking(states.array());
    }

    public Sha256 update(byte[] in, int offset, int length) {
        digest.update(in, offset, length);
        return this;
    }

    /** Writes the hash of what was taken in to the start of {@code out}. */
    public void finish(byte[] out) {
        digest.doFinal(out, 0);
    }
}
