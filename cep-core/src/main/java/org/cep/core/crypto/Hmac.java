package org.cep.core.crypto;

import java.util.Arrays;
import org.bouncycastle.crypto.macs.HMac;
import org.bouncycastle.crypto.params.KeyParameter;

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

    /** For code that has only SHA-256's compression: its states after the key's inner block and after its outer block. */
    public static Secret startingStates(Secret key) {
        return Sha256.statesAfter(padded(key, 0x36), padded(key, 0x5C));
    }

    private static byte[] padded(Secret key, int pad) {
        byte[] block = new byte[Sha256.BLOCK];
        key.lend(bytes -> System.arraycopy(bytes, 0, block, 0, bytes.length));
        for (int i = 0; i < block.length; i++) {
            block[i] ^= (byte) pad;
        }
        return block;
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
