package org.cep.core.crypto;

import java.security.SecureRandom;
import java.util.Arrays;
import java.util.function.Consumer;

/** Key material, which never prints. */
public final class Secret {
    private final byte[] bytes;

    private Secret(byte[] bytes) {
        this.bytes = bytes;
    }

    public static Secret copyOf(byte[] bytes) {
        return new Secret(bytes.clone());
    }

    /** Takes over the array, which is erased with the secret. */
    public static Secret taking(byte[] bytes) {
        return new Secret(bytes);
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

    /** Shows the bytes to something that keeps no reference to them. */
    public void lend(Consumer<byte[]> reader) {
        reader.accept(bytes);
    }

    /** One that is erased apart from this. */
    public Secret copy() {
        return copyOf(bytes);
    }

    /** HMAC-SHA256 of a labelled purpose under this key. */
    public Secret derive(byte[] purpose) {
        Hmac mac = new Hmac(this);
        Secret derived = copyOf(mac.update(purpose, purpose.length).finish());
        mac.erase();
        return derived;
    }

    public void erase() {
        Arrays.fill(bytes, (byte) 0);
    }

    @Override
    public String toString() {
        return "(secret)";
    }
}
