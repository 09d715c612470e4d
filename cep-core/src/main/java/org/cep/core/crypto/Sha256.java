package org.cep.core.crypto;

/** SHA-256 for one thread, with no allocation. */
public final class Sha256 {
    private final JdkDigest digest = new JdkDigest(Kdf.HKDF_SHA256);

    public Sha256 update(byte[] in, int offset, int length) {
        digest.update(in, offset, length);
        return this;
    }

    /** Writes the hash of what was taken in to the start of {@code out}. */
    public void finish(byte[] out) {
        digest.doFinal(out, 0);
    }
}
