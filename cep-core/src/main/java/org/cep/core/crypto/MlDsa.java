package org.cep.core.crypto;

import java.security.SecureRandom;
import java.util.Arrays;
import org.bouncycastle.crypto.CryptoException;
import org.bouncycastle.crypto.params.MLDSAParameters;
import org.bouncycastle.crypto.params.MLDSAPrivateKeyParameters;
import org.bouncycastle.crypto.params.MLDSAPublicKeyParameters;
import org.bouncycastle.crypto.params.ParametersWithContext;
import org.bouncycastle.crypto.params.ParametersWithRandom;
import org.bouncycastle.crypto.signers.MLDSASigner;

/** ML-DSA (FIPS 204): pure, hedged, with an empty context. */
record MlDsa(String name, Profile profile) implements SignatureScheme {
    static final MlDsa ML_DSA_44 = new MlDsa("ML-DSA-44", new Profile(2, 1312, 2420));
    static final MlDsa ML_DSA_65 = new MlDsa("ML-DSA-65", new Profile(3, 1952, 3309));
    static final MlDsa ML_DSA_87 = new MlDsa("ML-DSA-87", new Profile(5, 2592, 4627));

    @Override
    public SigningKey signingKey(Secret seed) {
        return new Signer(expand(seed));
    }

    MLDSAPrivateKeyParameters expand(Secret seed) {
        byte[] bytes = seed.reveal();
        Lengths.require(bytes, SEED_LENGTH, name, "seed");
        MLDSAPrivateKeyParameters key = new MLDSAPrivateKeyParameters(parameters(), bytes);
        Arrays.fill(bytes, (byte) 0);
        return key;
    }

    @Override
    public VerifyingKey verifyingKey(byte[] publicKey) {
        return verifyingKey(publicKey, new byte[0]);
    }

    /** For signatures made under a context (section 5.2). Ours have none, as each message starts with its label. */
    VerifyingKey verifyingKey(byte[] publicKey, byte[] context) {
        Lengths.require(publicKey, profile.publicKeyLength(), name, "public key");
        return new Checker(new MLDSAPublicKeyParameters(parameters(), publicKey), context, signatureLength());
    }

    @Override
    public int signatureLength() {
        return profile.outputLength();
    }

    @Override
    public String remark() {
        return "FIPS 204; lattices";
    }

    @Override
    public String toString() {
        return name;
    }

    private MLDSAParameters parameters() {
        return switch (name) {
            case "ML-DSA-44" -> MLDSAParameters.ml_dsa_44;
            case "ML-DSA-65" -> MLDSAParameters.ml_dsa_65;
            case "ML-DSA-87" -> MLDSAParameters.ml_dsa_87;
            default -> throw new IllegalStateException(name);
        };
    }

    /** Keeps the key as expanded from its seed, which costs about as much as a signature. */
    private static final class Signer implements SigningKey {
        private final MLDSAPrivateKeyParameters key;
        private final Erasure erasure = new Erasure();

        Signer(MLDSAPrivateKeyParameters key) {
            this.key = key;
        }

        @Override
        public byte[] publicKey() {
            return key.getPublicKey();
        }

        @Override
        public void erase() {
            erasure.begin();
            key.destroy();
        }

        @Override
        public byte[] sign(byte[] message, SecureRandom random) {
            erasure.requireKey();
            MLDSASigner signer = new MLDSASigner();
            signer.init(true, new ParametersWithRandom(key, random));
            signer.update(message, 0, message.length);
            try {
                return signer.generateSignature();
            } catch (CryptoException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    /** Keeps one initialised signer, so that the public key is hashed once; threads take turns at it. */
    private static final class Checker implements VerifyingKey {
        private final MLDSASigner signer = new MLDSASigner();
        private final int signatureLength;

        Checker(MLDSAPublicKeyParameters key, byte[] context, int signatureLength) {
            signer.init(false, new ParametersWithContext(key, context));
            this.signatureLength = signatureLength;
        }

        @Override
        public synchronized boolean verify(byte[] message, byte[] signature) {
            if (signature.length != signatureLength) {
                return false;
            }
            signer.update(message, 0, message.length);
            return signer.verifySignature(signature);
        }
    }
}
