package org.cep.core.crypto;

import java.security.SecureRandom;
import org.cep.core.wire.Label;

/**
 * The four-pass identification of Düzlü, Krämer, Pöppelmann and Struck (their figure 1), over any CPA-secure scheme.
 * It shows that the key's holder answered just now, but not that the answer came directly.
 *
 * <pre>
 * 1  verifier to prover   challenge    c = Enc(pk, F(seed), G(seed))
 * 2  prover to verifier   commitment   h = H(r, Dec(sk, c))
 * 3  verifier to prover   opening      seed
 * 4  prover to verifier   response     r, only if the seed yields c
 * </pre>
 */
public record Identification(String name, Encryption encryption) implements Algorithm {
    /** Of a key's seed and of passes 2, 3 and 4. */
    public static final int LENGTH = 32;

    @Override
    public Profile profile() {
        Profile inner = encryption.profile();
        return new Profile(inner.level(), inner.publicKeyLength(), inner.outputLength() + 3 * LENGTH);
    }

    @Override
    public String remark() {
        return "ML-KEM's inner scheme; lattices";
    }

    /** The one key pair that a seed stands for. It is unrelated to a signing key from the same seed. */
    public KeyPair keyPair(Secret seed) {
        return new KeyPair(this, encryption.privateKey(Shake.expand(seed, this, Encryption.LENGTH)));
    }

    /** Throws a {@code Problem} unless this is a well-formed public key. */
    public void checkPublicKey(byte[] publicKey) {
        encryption.publicKey(publicKey);
    }

    /** Begins one run. A malformed public key is a {@code Problem}. */
    public Verifier verifier(byte[] publicKey, SecureRandom random) {
        return new Verifier(
                this,
                encryption.publicKey(publicKey),
                Secret.random(LENGTH, random).reveal());
    }

    @Override
    public String toString() {
        return name;
    }

    static byte[] message(byte[] seed) {
        return Shake.shake256(Encryption.LENGTH, Label.CHALLENGE_MESSAGE.begin().toArray(), seed);
    }

    static byte[] challenge(Encryption.PublicKey key, byte[] seed) {
        byte[] coins =
                Shake.shake256(Encryption.LENGTH, Label.CHALLENGE_COINS.begin().toArray(), seed);
        return key.encrypt(message(seed), coins);
    }

    static byte[] commitment(byte[] response, byte[] message) {
        return Shake.shake256(LENGTH, Label.COMMITMENT.begin().toArray(), response, message);
    }

    /** A prover's long-term key, for any number of runs and threads. */
    public static final class KeyPair {
        private final Identification scheme;
        private final Encryption.PrivateKey key;

        private KeyPair(Identification scheme, Encryption.PrivateKey key) {
            this.scheme = scheme;
            this.key = key;
        }

        public byte[] publicKey() {
            return key.publicKey().encoded();
        }

        /** Takes pass 1. This is the only use of the private key. A wrong length is a {@code Problem}. */
        public Prover prover(byte[] challenge, SecureRandom random) {
            Lengths.require(challenge, scheme.encryption.profile().outputLength(), scheme.name, "challenge");
            byte[] response = Secret.random(LENGTH, random).reveal();
            byte[] commitment = commitment(response, key.decrypt(challenge));
            return new Prover(scheme, key.publicKey(), challenge.clone(), commitment, response);
        }
    }
}
