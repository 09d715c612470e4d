package org.cep.core.crypto;

import java.security.GeneralSecurityException;
import java.security.spec.AlgorithmParameterSpec;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;

/** HPKE's ciphers (RFC 9180, section 7.3). */
public enum Aead {
    AES_128_GCM(0x0001, 16),
    AES_256_GCM(0x0002, 32),
    CHACHA20_POLY1305(0x0003, 32),
    EXPORT_ONLY(0xFFFF, 0);

    static final int NONCE_LENGTH = 12;
    static final int TAG_LENGTH = 16;

    final int id;
    final int keyLength;

    Aead(int id, int keyLength) {
        this.id = id;
        this.keyLength = keyLength;
    }

    /** Seals or opens one message, and leaves no copy of the key in the cipher. */
    byte[] process(int mode, Secret secret, byte[] nonce, byte[] aad, byte[] input) throws GeneralSecurityException {
        if (this == EXPORT_ONLY) {
            throw new IllegalStateException("an export-only context neither seals nor opens");
        }
        boolean chaCha = this == CHACHA20_POLY1305;
        Cipher cipher = Cipher.getInstance(chaCha ? "ChaCha20-Poly1305" : "AES/GCM/NoPadding");
        JdkKey key = new JdkKey(chaCha ? "ChaCha20" : "AES", secret);
        AlgorithmParameterSpec parameters =
                chaCha ? new IvParameterSpec(nonce) : new GCMParameterSpec(TAG_LENGTH * Byte.SIZE, nonce);
        cipher.init(mode, key, parameters);
        try {
            cipher.updateAAD(aad);
            return cipher.doFinal(input);
        } finally {
            key.displaceIn(cipher, parameters);
        }
    }
}
