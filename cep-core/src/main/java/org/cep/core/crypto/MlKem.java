package org.cep.core.crypto;

import java.security.SecureRandom;
import java.util.Arrays;
import org.bouncycastle.crypto.SecretWithEncapsulation;
import org.bouncycastle.crypto.kems.MLKEMExtractor;
import org.bouncycastle.crypto.kems.MLKEMGenerator;
import org.bouncycastle.crypto.params.MLKEMParameters;
import org.bouncycastle.crypto.params.MLKEMPrivateKeyParameters;
import org.bouncycastle.crypto.params.MLKEMPublicKeyParameters;
import org.cep.core.wire.Problem;

/** ML-KEM (FIPS 203), with the identifiers of draft-ietf-hpke-pq. */
record MlKem(String name, int id, Profile profile) implements Kem {
    static final MlKem ML_KEM_512 = new MlKem("ML-KEM-512", 0x0040, new Profile(1, 800, 768));
    static final MlKem ML_KEM_768 = new MlKem("ML-KEM-768", 0x0041, new Profile(3, 1184, 1088));
    static final MlKem ML_KEM_1024 = new MlKem("ML-KEM-1024", 0x0042, new Profile(5, 1568, 1568));

    private static final int SEED_LENGTH = 64;
    private static final int MESSAGE_LENGTH = 32;

    @Override
    public PrivateKey generate(SecureRandom random) {
        byte[] seed = new byte[SEED_LENGTH];
        random.nextBytes(seed);
        PrivateKey key = privateKey(seed);
        Arrays.fill(seed, (byte) 0);
        return key;
    }

    /** Reads the seed d || z, or an expanded decapsulation key. */
    PrivateKey privateKey(byte[] encoded) {
        return new Decapsulator(name, new MLKEMPrivateKeyParameters(parameters(), encoded));
    }

    @Override
    public Encapsulation encapsulate(byte[] publicKey, SecureRandom random) {
        Lengths.require(publicKey, profile.publicKeyLength(), name, "public key");
        MLKEMPublicKeyParameters key;
        try {
            key = new MLKEMPublicKeyParameters(parameters(), publicKey);
        } catch (IllegalArgumentException e) {
            throw new Problem("the " + name + " public key has a coefficient out of range", e);
        }
        byte[] message = new byte[MESSAGE_LENGTH];
        random.nextBytes(message);
        SecretWithEncapsulation result = MLKEMGenerator.internalGenerateEncapsulated(key, message);
        Arrays.fill(message, (byte) 0);
        return ProviderKem.take(result);
    }

    @Override
    public String remark() {
        return "FIPS 203; lattices";
    }

    @Override
    public String toString() {
        return name;
    }

    private MLKEMParameters parameters() {
        return switch (name) {
            case "ML-KEM-512" -> MLKEMParameters.ml_kem_512;
            case "ML-KEM-768" -> MLKEMParameters.ml_kem_768;
            case "ML-KEM-1024" -> MLKEMParameters.ml_kem_1024;
            default -> throw new IllegalStateException(name);
        };
    }

    private static final class Decapsulator implements PrivateKey {
        private final String name;
        private final MLKEMPrivateKeyParameters key;
        private final Erasure erasure = new Erasure();

        Decapsulator(String name, MLKEMPrivateKeyParameters key) {
            this.name = name;
            this.key = key;
        }

        @Override
        public byte[] publicKey() {
            return key.getPublicKey();
        }

        @Override
        public Secret decapsulate(byte[] enc) {
            erasure.requireKey();
            MLKEMExtractor extractor = new MLKEMExtractor(key);
            Lengths.require(enc, extractor.getEncapsulationLength(), name, "ciphertext");
            return Secret.taking(extractor.extractSecret(enc));
        }

        @Override
        public void erase() {
            erasure.begin();
            key.destroy();
        }
    }
}
