package org.cep.core.crypto;

import java.security.GeneralSecurityException;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import org.jspecify.annotations.Nullable;

/** A key for the JDK's ciphers that can be erased, as a {@code SecretKeySpec} cannot. */
record JdkKey(String algorithm, Secret secret) implements SecretKey {
    /** The JDK overwrites a cipher's key and key schedule when it is given another key, and at no other time. */
    void displaceIn(Cipher cipher, @Nullable AlgorithmParameterSpec parameters) {
        byte[] filler = secret.reveal();
        Arrays.fill(filler, (byte) 0xA5);
        try {
            cipher.init(Cipher.ENCRYPT_MODE, new JdkKey(algorithm, Secret.taking(filler)), parameters);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public String getAlgorithm() {
        return algorithm;
    }

    @Override
    public String getFormat() {
        return "RAW";
    }

    /** A copy, which the JDK overwrites once it has no use for it. */
    @Override
    public byte[] getEncoded() {
        return secret.reveal();
    }
}
