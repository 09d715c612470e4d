package org.cep.core.crypto;

import java.security.SecureRandom;

/** A key encapsulation mechanism as HPKE needs it (RFC 9180, section 4). Malformed input is a {@code Problem}. */
public interface Kem extends Algorithm {
    /** The HPKE kem_id. */
    int id();

    PrivateKey generate(SecureRandom random);

    Encapsulation encapsulate(byte[] publicKey, SecureRandom random);

    /** The receiver's half. */
    interface PrivateKey {
        byte[] publicKey();

        Secret decapsulate(byte[] enc);

        /** Overwrites the key as far as its library allows. Decapsulating then throws {@code IllegalStateException}. */
        void erase();
    }

    /** A fresh shared secret, and the bytes from which the receiver recovers it. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Encapsulation(Secret sharedSecret, byte[] enc) {}
}
