package org.cep.core.crypto;

import static org.bouncycastle.util.Arrays.concatenate;

import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.modes.AEADCipher;
import org.bouncycastle.crypto.modes.ChaCha20Poly1305;
import org.bouncycastle.crypto.modes.GCMBlockCipher;
import org.bouncycastle.crypto.params.AEADParameters;
import org.bouncycastle.crypto.params.KeyParameter;
import org.cep.core.wire.BigEndian;

/** Each frame cipher from the provider that the product does not use for it. */
final class ReferenceCiphers {
    private ReferenceCiphers() {}

    /** The protected body and the tag. */
    static byte[] seal(String name, byte[] key, byte[] nonce, byte[] header, byte[] body) throws Exception {
        return switch (name) {
            case "HMAC-SHA256", "ML-DSA-44", "ML-DSA-65", "ML-DSA-87" ->
                Arrays.copyOf(Hashes.hmacSha256(Secret.copyOf(key), header), 16);
            case "AES-256-GMAC", "AES-256-GCM" ->
                aead(GCMBlockCipher.newInstance(AESEngine.newInstance()), key, nonce, header, body);
            case "AES-256-CCM" -> ccm(key, nonce, header, body);
            case "ChaCha20-Poly1305" -> aead(new ChaCha20Poly1305(), key, nonce, header, body);
            default -> throw new AssertionError(name + " has no reference");
        };
    }

    private static byte[] aead(AEADCipher cipher, byte[] key, byte[] nonce, byte[] header, byte[] body)
            throws Exception {
        cipher.init(true, new AEADParameters(new KeyParameter(key), 128, nonce, header));
        byte[] out = new byte[body.length + 16];
        cipher.doFinal(out, cipher.processBytes(body, 0, body.length, out, 0));
        return out;
    }

    /** RFC 3610 with M = 16, L = 3 and a header that is not empty, from the JDK's CBC and CTR. */
    private static byte[] ccm(byte[] key, byte[] nonce, byte[] header, byte[] body) throws Exception {
        byte[] first = concatenate(new byte[] {0x7A}, nonce, new byte[3]);
        BigEndian.put16(first, 14, body.length);
        byte[] associated = concatenate(new byte[2], header);
        BigEndian.put16(associated, 0, header.length);
        byte[] chain = aes("CBC", key, new byte[16], concatenate(first, padded(associated), padded(body)));
        byte[] mac = Arrays.copyOfRange(chain, chain.length - 16, chain.length);
        byte[] hidden = aes("CTR", key, concatenate(new byte[] {2}, nonce, new byte[3]), concatenate(mac, body));
        return concatenate(Arrays.copyOfRange(hidden, 16, hidden.length), Arrays.copyOf(hidden, 16));
    }

    private static byte[] padded(byte[] bytes) {
        return Arrays.copyOf(bytes, Math.ceilDiv(bytes.length, 16) * 16);
    }

    private static byte[] aes(String mode, byte[] key, byte[] iv, byte[] input) throws Exception {
        Cipher cipher = Cipher.getInstance("AES/" + mode + "/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), new IvParameterSpec(iv));
        return cipher.doFinal(input);
    }
}
