package org.cep.core.crypto;

/**
 * An algorithm's strength and what it puts on the wire.
 *
 * @param level NIST's security category, 1 to 5, or 0 for no claim against a quantum computer
 * @param outputLength the bytes of one ciphertext, signature, tag or whole identification
 */
public record Profile(int level, int publicKeyLength, int outputLength) {
    static final Profile UNRATED = new Profile(0, 0, 0);
}
