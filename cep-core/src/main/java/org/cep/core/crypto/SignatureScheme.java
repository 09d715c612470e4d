package org.cep.core.crypto;

import java.security.SecureRandom;

/** A signature algorithm. Its keys may be used by any number of threads. */
public interface SignatureScheme extends Algorithm {
    int SEED_LENGTH = 32;

    int signatureLength();

    /** The one key pair that a seed of {@link #SEED_LENGTH} bytes stands for. */
    SigningKey signingKey(Secret seed);

    /** Reads a public key, or throws a {@code Problem}. */
    VerifyingKey verifyingKey(byte[] publicKey);

    /** The private half. */
    interface SigningKey {
        byte[] publicKey();

        byte[] sign(byte[] message, SecureRandom random);

        /** Overwrites the key as far as its library allows, once no thread signs with it. Signing then throws. */
        void erase();
    }

    /** The public half. */
    interface VerifyingKey {
        /** Returns false for any wrong or malformed signature. */
        boolean verify(byte[] message, byte[] signature);
    }
}
