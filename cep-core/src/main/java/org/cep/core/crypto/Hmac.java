package org.cep.core.crypto;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.macs.HMac;
import org.bouncycastle.crypto.params.KeyParameter;
import org.cep.core.wire.BigEndian;

/**
 * HMAC-SHA256 under one key, for one thread. The JDK's own Mac allocates for every tag; Bouncy Castle's over the JDK's
 * hash does not.
 */
public final class Hmac {
    private final HMac mac = new HMac(new JdkDigest(Kdf.HKDF_SHA256));
    private final byte[] value = new byte[Hashes.LENGTH];
    private final Erasure erasure = new Erasure();

    public Hmac(Secret key) {
        byte[] bytes = key.reveal();
        KeyParameter parameter = new KeyParameter(bytes);
        mac.init(parameter);
        Arrays.fill(bytes, (byte) 0);
        Arrays.fill(parameter.getKey(), (byte) 0);
    }

    /**
     * For code that has only SHA-256's compression: its state after the key's inner block and after its outer block, as
     * sixteen little-endian words.
     */
    public static Secret startingStates(Secret key) {
        ByteBuffer states = ByteBuffer.allocate(2 * Hashes.LENGTH).order(ByteOrder.LITTLE_ENDIAN);
        for (int pad : new int[] {0x36, 0x5C}) {
            SHA256Digest digest = new SHA256Digest();
            key.lend(bytes -> {
                for (int i = 0; i < digest.getByteLength(); i++) {
                    digest.update((byte) ((i < bytes.length ? bytes[i] : 0) ^ pad));
                }
            });
            // Bouncy Castle puts the eight words after 16 bytes of buffer and counts.
            byte[] encoded = digest.getEncodedState();
            for (int word = 0; word < Hashes.LENGTH / Integer.BYTES; word++) {
                states.putInt(BigEndian.i32(encoded, 16 + word * Integer.BYTES));
            }
            Arrays.fill(encoded, (byte) 0);
            digest.reset();
        }
        return Secret.taking(states.array());
    }

    /** Takes in the first {@code length} bytes. */
    public Hmac update(byte[] in, int length) {
        mac.update(in, 0, length);
        return this;
    }

    /** The value over what was taken in. The next call overwrites the array. */
    public byte[] finish() {
        erasure.requireKey();
        mac.doFinal(value, 0);
        return value;
    }

    /** Overwrites the key. */
    public void erase() {
        erasure.begin();
        mac.init(new KeyParameter(new byte[Hashes.LENGTH]));
        Arrays.fill(value, (byte) 0);
    }
}
