package org.cep.core.crypto;

import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.text.Normalizer;
import java.util.HexFormat;
import java.util.regex.Pattern;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Problem;

/** A password as it is stored: PBKDF2 with HMAC-SHA256 (RFC 8018, section 5.2), with its cost and salt. */
public record PasswordHash(int iterations, Bytes salt, Bytes hash) {
    private static final int ITERATIONS = 600_000;
    private static final int SALT_LENGTH = 16;
    private static final Pattern FORM = Pattern.compile("pbkdf2-sha256:([1-9]\\d{0,6}):([0-9a-f]{32}):([0-9a-f]{64})");

    public static PasswordHash of(String password, SecureRandom random) {
        Bytes salt = Bytes.random(SALT_LENGTH, random);
        return new PasswordHash(ITERATIONS, salt, Bytes.of(derive(password, salt, ITERATIONS)));
    }

    /** Matches no password, and takes as long to say so as any other. */
    public static PasswordHash decoy(SecureRandom random) {
        return new PasswordHash(ITERATIONS, Bytes.random(SALT_LENGTH, random), Bytes.random(Hashes.LENGTH, random));
    }

    public static PasswordHash decode(String stored) {
        var parts = FORM.matcher(stored);
        if (!parts.matches()) {
            throw new Problem("a stored password hash is damaged, or from a later release");
        }
        HexFormat hex = HexFormat.of();
        return new PasswordHash(
                Integer.parseInt(parts.group(1)),
                Bytes.of(hex.parseHex(parts.group(2))),
                Bytes.of(hex.parseHex(parts.group(3))));
    }

    public String encode() {
        return "pbkdf2-sha256:" + iterations + ":" + salt + ":" + hash;
    }

    public boolean matches(String password) {
        return Hashes.equal(derive(password, salt, iterations), hash.array());
    }

    @Override
    public String toString() {
        return "a password hash";
    }

    /** A terminal and a browser may compose the same accented letter differently. */
    private static byte[] derive(String password, Bytes salt, int iterations) {
        char[] letters = Normalizer.normalize(password, Normalizer.Form.NFC).toCharArray();
        try {
            return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                    .generateSecret(new PBEKeySpec(letters, salt.array(), iterations, Byte.SIZE * Hashes.LENGTH))
                    .getEncoded();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
