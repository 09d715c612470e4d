package org.cep.core.crypto;

import static org.bouncycastle.util.Arrays.concatenate;

import java.security.GeneralSecurityException;
import java.util.Arrays;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import org.cep.core.wire.BigEndian;
import org.cep.core.wire.Problem;
import org.jspecify.annotations.Nullable;

/** The key schedule and the context that it yields (RFC 9180, sections 5.1 to 5.3). */
final class HpkeContext {
    private static final int PSK_BIT = 1;
    private static final int AUTH_BIT = 2;
    private static final byte[] EMPTY = {};

    private final Aead aead;
    private final LabeledKdf kdf;
    private final Erasure erasure = new Erasure();
    private final Secret key;
    private final byte[] baseNonce;
    private final byte[] exporterSecret;
    private long sequence;

    /** Erases the shared secret. */
    HpkeContext(Hpke suite, Secret sharedSecret, byte[] info, @Nullable Psk psk, boolean authenticated) {
        aead = suite.aead();
        kdf = LabeledKdf.ofSuite(suite);
        byte[] mode = {(byte) ((psk == null ? 0 : PSK_BIT) | (authenticated ? AUTH_BIT : 0))};
        byte[] pskIdHash =
                kdf.extract(EMPTY, "psk_id_hash", psk == null ? EMPTY : psk.id().array());
        byte[] context = concatenate(mode, pskIdHash, kdf.extract(EMPTY, "info_hash", info));
        byte[] shared = sharedSecret.reveal();
        byte[] preShared = psk == null ? EMPTY : psk.key().reveal();
        byte[] secret = kdf.extract(shared, "secret", preShared);
        key = Secret.taking(kdf.expand(secret, "key", context, aead.keyLength));
        baseNonce = kdf.expand(secret, "base_nonce", context, Aead.NONCE_LENGTH);
        exporterSecret = kdf.expand(secret, "exp", context, suite.kdf().hashLength);
        sharedSecret.erase();
        Arrays.fill(shared, (byte) 0);
        Arrays.fill(preShared, (byte) 0);
        Arrays.fill(secret, (byte) 0);
    }

    void erase() {
        erasure.begin();
        key.erase();
        Arrays.fill(baseNonce, (byte) 0);
        Arrays.fill(exporterSecret, (byte) 0);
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
        erasure.requireKey();
        return Secret.taking(kdf.expand(exporterSecret, "sec", context, length));
    }

    /** A message that fails leaves the sequence number where it was. */
    private byte[] next(int mode, byte[] aad, byte[] input) {
        erasure.requireKey();
        byte[] nonce = baseNonce.clone();
        int at = nonce.length - Long.BYTES;
        BigEndian.put64(nonce, at, BigEndian.i64(nonce, at) ^ sequence);
        try {
            byte[] output = aead.process(mode, key, nonce, aad, input);
            sequence = Math.incrementExact(sequence);
            return output;
        } catch (AEADBadTagException e) {
            throw new Problem("the sealed message was altered, or sealed for another key", e);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
