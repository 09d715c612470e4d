package org.cep.core.crypto;

import static org.bouncycastle.util.Arrays.concatenate;

import java.security.GeneralSecurityException;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import org.cep.core.wire.BigEndian;
import org.cep.core.wire.Problem;

/** The key schedule and the context that it yields (RFC 9180, sections 5.1 to 5.3). */
final class HpkeContext {
    private static final byte[] MODE_BASE = {0};
    private static final byte[] EMPTY = {};

    private final Aead aead;
    private final LabeledKdf kdf;
    private final byte[] key;
    private final byte[] baseNonce;
    private final byte[] exporterSecret;
    private long sequence;

    HpkeContext(Hpke suite, Secret sharedSecret, byte[] info) {
        aead = suite.aead();
        kdf = LabeledKdf.ofSuite(suite);
        byte[] context =
                concatenate(MODE_BASE, kdf.extract(EMPTY, "psk_id_hash", EMPTY), kdf.extract(EMPTY, "info_hash", info));
        byte[] secret = kdf.extract(sharedSecret.reveal(), "secret", EMPTY);
        key = kdf.expand(secret, "key", context, aead.keyLength);
        baseNonce = kdf.expand(secret, "base_nonce", context, Aead.NONCE_LENGTH);
        exporterSecret = kdf.expand(secret, "exp", context, suite.kdf().hashLength);
    }

    byte[] seal(byte[] aad, byte[] plaintext) {
        return next(Cipher.ENCRYPT_MODE, aad, plaintext);
    }

    byte[] open(byte[] aad, byte[] ciphertext) {
        if (ciphertext.length < Aead.TAG_LENGTH) {
            throw new Problem("the sealed message has " + ciphertext.length + " bytes, too few for its tag");
        }
        return next(Cipher.DECRYPT_MODE, aad, ciphertext);
    }

    Secret export(byte[] context, int length) {
        return Secret.copyOf(kdf.expand(exporterSecret, "sec", context, length));
    }

    /** A message that fails leaves the sequence number where it was. */
    private byte[] next(int mode, byte[] aad, byte[] input) {
        byte[] nonce = baseNonce.clone();
        int at = nonce.length - Long.BYTES;
        BigEndian.put64(nonce, at, BigEndian.i64(nonce, at) ^ sequence);
        try {
            Cipher cipher = aead.cipher(mode, key, nonce);
            cipher.updateAAD(aad);
            byte[] output = cipher.doFinal(input);
            sequence = Math.incrementExact(sequence);
            return output;
        } catch (AEADBadTagException e) {
            throw new Problem("the sealed message was altered, or sealed for another key", e);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
