package org.cep.core.crypto;

/**
 * One traffic key in use by one thread. Both methods read {@code in[0, headerLength)} as the header, which is
 * authenticated, and the next {@code bodyLength} bytes as the body, which is also encrypted. An algorithm that only
 * authenticates takes an empty body.
 */
public interface FrameCipher {
    int NONCE_LENGTH = 12;
    int TAG_LENGTH = 16;

    /** Writes the encrypted body, then the tag, to {@code out}, which is not {@code in}. */
    void seal(byte[] nonce, byte[] in, int headerLength, int bodyLength, byte[] out, int outOffset);

    /** Checks the tag that follows the body. Only if this returns true does {@code out} hold the plain body. */
    boolean open(byte[] nonce, byte[] in, int headerLength, int bodyLength, byte[] out, int outOffset);

    /** Overwrites the cipher's copies of the key. Sealing or opening then throws {@code IllegalStateException}. */
    void erase();
}
