package org.cep.core.crypto;

import org.cep.core.wire.Problem;

/** The length checks that come before any provider sees a key or a ciphertext. */
final class Lengths {
    private Lengths() {}

    static void require(byte[] bytes, int length, String algorithm, String what) {
        if (bytes.length != length) {
            throw new Problem("the " + algorithm + " " + what + " has " + bytes.length + " bytes instead of " + length);
        }
    }

    /** AES would otherwise take a shorter one in silence, and HMAC any at all. */
    static Secret trafficKey(Secret key) {
        key.lend(bytes -> require(bytes, FrameAlgorithm.KEY_LENGTH, "traffic", "key"));
        return key;
    }
}
