package org.cep.core.crypto;

import java.security.SecureRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.security.auth.DestroyFailedException;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.bouncycastle.crypto.SecretWithEncapsulation;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.cep.core.wire.Problem;

/** A KEM of Bouncy Castle's, which is not loaded before its first use and sees only inputs of the right length. */
record ProviderKem(String name, int id, Profile profile, Family family) implements Kem {
    /** The parameter sets that share an {@link Engine}. */
    record Family(String remark, Function<ProviderKem, Engine> engines) {}

    /** One parameter set, in the provider's types. */
    interface Engine {
        AsymmetricCipherKeyPair generate(SecureRandom random);

        byte[] encode(AsymmetricKeyParameter publicKey);

        SecretWithEncapsulation encapsulate(byte[] publicKey, SecureRandom random);

        byte[] decapsulate(AsymmetricKeyParameter privateKey, byte[] enc);
    }

    @Override
    public String remark() {
        return family.remark();
    }

    @Override
    public PrivateKey generate(SecureRandom random) {
        Engine engine = family.engines().apply(this);
        AsymmetricCipherKeyPair pair = engine.generate(random);
        return new PrivateKey() {
            private final Erasure erasure = new Erasure();

            @Override
            public byte[] publicKey() {
                return engine.encode(pair.getPublic());
            }

            @Override
            public Secret decapsulate(byte[] enc) {
                erasure.requireKey();
                Lengths.require(enc, profile.outputLength(), name, "ciphertext");
                return Secret.taking(wellFormed("ciphertext", () -> engine.decapsulate(pair.getPrivate(), enc)));
            }

            // Bouncy Castle gives no way to overwrite a private key of X-Wing, HQC or BIKE.
            @Override
            public void erase() {
                erasure.begin();
            }
        };
    }

    @Override
    public Encapsulation encapsulate(byte[] publicKey, SecureRandom random) {
        Lengths.require(publicKey, profile.publicKeyLength(), name, "public key");
        Engine engine = family.engines().apply(this);
        return take(wellFormed("public key", () -> engine.encapsulate(publicKey, random)));
    }

    /** Copies the provider's result, and overwrites it. */
    static Encapsulation take(SecretWithEncapsulation result) {
        Encapsulation taken = new Encapsulation(Secret.taking(result.getSecret()), result.getEncapsulation());
        try {
            result.destroy();
        } catch (DestroyFailedException e) {
            throw new IllegalStateException(e);
        }
        return taken;
    }

    @Override
    public String toString() {
        return name;
    }

    /** The provider has no one exception for bad input, and declares none. */
    private <T> T wellFormed(String what, Supplier<T> operation) {
        try {
            return operation.get();
        } catch (RuntimeException e) {
            throw new Problem("the " + name + " " + what + " is malformed", e);
        }
    }
}
