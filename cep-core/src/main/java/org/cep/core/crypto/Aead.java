package org.cep.core.crypto;

import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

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

    /** A cipher that is ready for one message. */
    Cipher cipher(int mode, byte[] key, byte[] nonce) throws GeneralSecurityException {
        return switch (this) {
            case AES_128_GCM, AES_256_GCM -> {
                Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
                cipher.init(mode, new SecretKeySpec(key, "AES"), new GCMParameterSpec(TAG_LENGTH * Byte.SIZE, nonce));
                yield cipher;
            }
            case CHACHA20_POLY1305 -> {
                Cipher cipher = Cipher.getInstance("ChaCha20-Poly1305");
                cipher.init(mode, new SecretKeySpec(key, "ChaCha20"), new IvParameterSpec(nonce));
                yield cipher;
            }
            case EXPORT_ONLY -> throw new IllegalStateException("an export-only context neither seals nor opens");
        };
    }
}
