package org.cep.core.crypto;

import static org.bouncycastle.util.Arrays.concatenate;

import java.security.SecureRandom;
import java.util.Arrays;
import org.bouncycastle.math.ec.rfc7748.X25519;
import org.cep.core.wire.Problem;

/** DHKEM(X25519, HKDF-SHA256) of RFC 9180, section 4.1.  */
final class X25519Kem implements AuthKem {
    private static final String NAME = "X25519";
    private static final int ID = 0x0020;
    private static final int LENGTH = 32;
    private static final byte[] EMPTY = {};

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public int id() {
        return ID;
    }

    @Override
    public Profile profile() {
        return new Profile(0, LENGTH, LENGTH);
    }

    @Override
    public String remark() {
        return "a quantum computer breaks it; X-Wing pairs it with ML-KEM-768";
    }

    @Override
    public String toString() {
        return NAME;
    }

    @Override
    public PrivateKey generate(SecureRandom random) {
        return new KeyPair(random);
    }

    @Override
    public Encapsulation encapsulate(byte[] publicKey, SecureRandom random) {
        KeyPair ephemeral = new KeyPair(random);
        byte[] enc = ephemeral.publicKey();
        return new Encapsulation(sharedSecret(ephemeral.agree(publicKey), enc, publicKey), enc);
    }

    @Override
    public Encapsulation authEncapsulate(byte[] publicKey, PrivateKey sender, SecureRandom random) {
        KeyPair ephemeral = new KeyPair(random);
        byte[] enc = ephemeral.publicKey();
        byte[] agreed = concatenate(ephemeral.agree(publicKey), ((KeyPair) sender).agree(publicKey));
        return new Encapsulation(sharedSecret(agreed, enc, concatenate(publicKey, sender.publicKey())), enc);
    }

    @Override
    public Secret authDecapsulate(PrivateKey receiver, byte[] enc, byte[] senderPublicKey) {
        KeyPair own = (KeyPair) receiver;
        byte[] agreed = concatenate(own.agree(enc), own.agree(senderPublicKey));
        return sharedSecret(agreed, enc, concatenate(own.publicKey(), senderPublicKey));
    }

    private static Secret sharedSecret(byte[] agreed, byte[] enc, byte[] publicKeys) {
        LabeledKdf kdf = LabeledKdf.ofKem(Kdf.HKDF_SHA256, ID);
        byte[] prk = kdf.extract(EMPTY, "eae_prk", agreed);
        return Secret.copyOf(kdf.expand(prk, "shared_secret", concatenate(enc, publicKeys), LENGTH));
    }

    private static final class KeyPair implements PrivateKey {
        private final Erasure erasure = new Erasure();
        private final byte[] scalar;
        private final byte[] point = new byte[LENGTH];

        /** DeriveKeyPair (section 7.1.3) of random bytes. */
        KeyPair(SecureRandom random) {
            byte[] seed = new byte[LENGTH];
            random.nextBytes(seed);
            LabeledKdf kdf = LabeledKdf.ofKem(Kdf.HKDF_SHA256, ID);
            scalar = kdf.expand(kdf.extract(EMPTY, "dkp_prk", seed), "sk", EMPTY, LENGTH);
            X25519.generatePublicKey(scalar, 0, point, 0);
        }

        @Override
        public byte[] publicKey() {
            return point.clone();
        }

        @Override
        public Secret decapsulate(byte[] enc) {
            return sharedSecret(agree(enc), enc, point);
        }

        @Override
        public void erase() {
            erasure.begin();
            Arrays.fill(scalar, (byte) 0);
        }

        byte[] agree(byte[] peer) {
            erasure.requireKey();
            Lengths.require(peer, LENGTH, NAME, "public key");
            byte[] agreed = new byte[LENGTH];
            if (!X25519.calculateAgreement(scalar, 0, peer, 0, agreed, 0)) {
                throw new Problem("the X25519 public key is a point of small order");
            }
            return agreed;
        }
    }
}
