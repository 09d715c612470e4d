package org.cep.core.crypto;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import org.bouncycastle.crypto.ExtendedDigest;

/** The JDK's hash, which uses the processor's instructions, for Bouncy Castle's HMAC and HKDF. */
final class JdkDigest implements ExtendedDigest {
    private final MessageDigest digest;
    private final Kdf kdf;

    /** The hash that this KDF is built on. */
    JdkDigest(Kdf kdf) {
        this.kdf = kdf;
        try {
            digest = MessageDigest.getInstance(kdf.hash);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public String getAlgorithmName() {
        return kdf.hash;
    }

    @Override
    public int getDigestSize() {
        return kdf.hashLength;
    }

    @Override
    public int getByteLength() {
        return kdf.blockLength;
    }

    @Override
    public void update(byte in) {
        digest.update(in);
    }

    @Override
    public void update(byte[] in, int offset, int length) {
        digest.update(in, offset, length);
    }

    @Override
    public int doFinal(byte[] out, int offset) {
        try {
            return digest.digest(out, offset, kdf.hashLength);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void reset() {
        digest.reset();
    }
}
