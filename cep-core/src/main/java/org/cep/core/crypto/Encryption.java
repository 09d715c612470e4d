package org.cep.core.crypto;

/** A CPA-secure public-key encryption scheme, made deterministic. Messages, coins and seeds have {@link #LENGTH} bytes. */
interface Encryption {
    int LENGTH = 32;

    /** Its level, and the lengths of its public key and ciphertext. */
    Profile profile();

    PrivateKey privateKey(byte[] seed);

    /** Reads a public key, or throws a {@code Problem}. */
    PublicKey publicKey(byte[] encoded);

    /** The half that encrypts. */
    interface PublicKey {
        byte[] encoded();

        byte[] encrypt(byte[] message, byte[] coins);
    }

    /** The half that decrypts. */
    interface PrivateKey {
        PublicKey publicKey();

        /** Any ciphertext of the right length yields a message. Whoever sees it may learn the key. */
        byte[] decrypt(byte[] ciphertext);
    }
}
