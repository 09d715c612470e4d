package org.cep.core.crypto;

import java.security.GeneralSecurityException;
import java.security.spec.AlgorithmParameterSpec;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;

/** AES-256-GCM or ChaCha20-Poly1305 from the JDK, with the header as associated data. GCM with no body is GMAC. */
final class JdkCipher implements FrameCipher {
    // Named, because Nonces relies on how this provider treats its parameters.
    static final String PROVIDER = "SunJCE";

    private final Cipher cipher;
    private final JdkKey key;
    private final Nonces nonces;
    private final AlgorithmParameterSpec parameters;
    private final Erasure erasure = new Erasure();

    private JdkCipher(String transformation, JdkKey key, Nonces nonces, AlgorithmParameterSpec parameters) {
        this.key = key;
        this.nonces = nonces;
        this.parameters = parameters;
        try {
            cipher = Cipher.getInstance(transformation, PROVIDER);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    static JdkCipher gcm(Secret secret) {
        Nonces nonces = new Nonces();
        AlgorithmParameterSpec parameters = new GCMParameterSpec(TAG_LENGTH * Byte.SIZE, nonces.current()) {
            @Override
            public byte[] getIV() {
                return nonces.current();
            }
        };
        JdkKey key = new JdkKey("AES", Lengths.trafficKey(secret).copy());
        JdkCipher gcm = new JdkCipher("AES/GCM/NoPadding", key, nonces, parameters);
        try {
            // The provider expands a key only when it changes: now, rather than on the first frame.
            gcm.cipher.init(Cipher.DECRYPT_MODE, key, parameters);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
        return gcm;
    }

    static JdkCipher chaCha(Secret secret) {
        Nonces nonces = new Nonces();
        AlgorithmParameterSpec parameters = new IvParameterSpec(nonces.current()) {
            @Override
            public byte[] getIV() {
                return nonces.current();
            }
        };
        JdkKey key = new JdkKey("ChaCha20", Lengths.trafficKey(secret).copy());
        return new JdkCipher("ChaCha20-Poly1305", key, nonces, parameters);
    }

    @Override
    public void erase() {
        if (erasure.begin()) {
            key.secret().erase();
            key.displaceIn(cipher, parameters);
        }
    }

    @Override
    public void seal(byte[] nonce, byte[] in, int headerLength, int bodyLength, byte[] out, int outOffset) {
        erasure.requireKey();
        try {
            nonces.toSeal(nonce);
            cipher.init(Cipher.ENCRYPT_MODE, key, parameters);
            nonces.accepted();
            cipher.updateAAD(in, 0, headerLength);
            cipher.doFinal(in, headerLength, bodyLength, out, outOffset);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public boolean open(byte[] nonce, byte[] in, int headerLength, int bodyLength, byte[] out, int outOffset) {
        erasure.requireKey();
        try {
            nonces.toOpen(nonce);
            cipher.init(Cipher.DECRYPT_MODE, key, parameters);
            cipher.updateAAD(in, 0, headerLength);
            cipher.doFinal(in, headerLength, bodyLength + TAG_LENGTH, out, outOffset);
            return true;
        } catch (AEADBadTagException e) {
            return false;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
