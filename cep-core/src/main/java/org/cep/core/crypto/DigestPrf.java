package org.cep.core.crypto;

import java.util.Arrays;

/**
 * The keyed function of RFC 8391, section 5.1, over a SHA-256 digest. The key fills the first block, so code that keeps the
 * state after that block needs one compression, where HMAC needs two. It is safe only for input of one fixed length. For one
 * thread, with no allocation.
 *
 * <pre>
 * SHA-256 of  | the number 3 (32) | key (32) | digest (32) |
 * </pre>
 */
public final class DigestPrf {
    private static final int KEY = Hashes.LENGTH;
    private static final int DIGEST = Sha256.BLOCK;

    private final byte[] input = new byte[DIGEST + Hashes.LENGTH];
    private final byte[] value = new byte[Hashes.LENGTH];
    private final Sha256 hash = new Sha256();
    private final Erasure erasure = new Erasure();

    public DigestPrf(Secret key) {
        input[KEY - 1] = 3;
        key.lend(bytes -> System.arraycopy(bytes, 0, input, KEY, Hashes.LENGTH));
    }

    /** For code that has only SHA-256's compression. */
    public Secret startingState() {
        erasure.requireKey();
        return Sha256.statesAfter(Arrays.copyOf(input, Sha256.BLOCK));
    }

    /** The value for the digest at the start of these bytes. The next call overwrites the array. */
    public byte[] of(byte[] digest) {
        erasure.requireKey();
        System.arraycopy(digest, 0, input, DIGEST, Hashes.LENGTH);
        hash.update(input, 0, input.length).finish(value);
        return value;
    }

    public void erase() {
        erasure.begin();
        Arrays.fill(input, (byte) 0);
        Arrays.fill(value, (byte) 0);
    }
}
