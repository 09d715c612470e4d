package org.cep.core.crypto;

import java.security.SecureRandom;
import java.util.Arrays;

/** Key material, which never prints. */
public final class Secret {
    private final byte[] bytes;

    private Secret(byte[] bytes) {
        this.bytes = bytes;
    }

    public static Secret copyOf(byte[] bytes) {
        return new Secret(bytes.clone());
    }

    public static Secret random(int length, SecureRandom random) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return new Secret(bytes);
    }

    /** A copy of the bytes, for a cipher, a sealed message or a private file. */
    public byte[] reveal() {
        return bytes.clone();
    }

    public void erase() {
        Arrays.fill(bytes, (byte) 0);
    }

    @Override
    public String toString() {
        return "(secret)";
    }
}
