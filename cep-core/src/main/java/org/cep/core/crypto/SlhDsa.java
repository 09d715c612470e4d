package org.cep.core.crypto;

import java.security.SecureRandom;
import java.util.Arrays;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.bouncycastle.crypto.generators.SLHDSAKeyPairGenerator;
import org.bouncycastle.crypto.params.ParametersWithRandom;
import org.bouncycastle.crypto.params.SLHDSAKeyGenerationParameters;
import org.bouncycastle.crypto.params.SLHDSAParameters;
import org.bouncycastle.crypto.params.SLHDSAPrivateKeyParameters;
import org.bouncycastle.crypto.params.SLHDSAPublicKeyParameters;
import org.bouncycastle.crypto.signers.SLHDSASigner;

/** SLH-DSA (FIPS 205): pure, hedged, with an empty context. */
record SlhDsa(String name, Profile profile) implements SignatureScheme {
    @Override
    public int signatureLength() {
        return profile.outputLength();
    }

    @Override
    public String remark() {
        return "FIPS 205; hashes alone";
    }

    @Override
    public SigningKey signingKey(Secret seed) {
        return new Signer(this, seed);
    }

    @Override
    public VerifyingKey verifyingKey(byte[] publicKey) {
        Lengths.require(publicKey, profile.publicKeyLength(), name, "public key");
        return new Checker(this, publicKey);
    }

    @Override
    public String toString() {
        return name;
    }

    private SLHDSAParameters parameters() {
        return switch (name) {
            case "SLH-DSA-SHA2-128f" -> SLHDSAParameters.sha2_128f;
            case "SLH-DSA-SHA2-192f" -> SLHDSAParameters.sha2_192f;
            case "SLH-DSA-SHA2-256f" -> SLHDSAParameters.sha2_256f;
            case "SLH-DSA-SHAKE-128f" -> SLHDSAParameters.shake_128f;
            case "SLH-DSA-SHAKE-192f" -> SLHDSAParameters.shake_192f;
            case "SLH-DSA-SHAKE-256f" -> SLHDSAParameters.shake_256f;
            default -> throw new IllegalStateException(name);
        };
    }

    private static final class Signer implements SigningKey {
        private final AsymmetricCipherKeyPair pair;
        private final Erasure erasure = new Erasure();

        /** The seed expands to SK.seed, SK.prf and PK.seed, in that order (algorithm 18). */
        Signer(SlhDsa scheme, Secret seed) {
            int n = scheme.parameters().getN();
            byte[] seeds = Shake.expand(seed, scheme, 3 * n);
            SLHDSAKeyPairGenerator generator = new SLHDSAKeyPairGenerator();
            generator.init(new SLHDSAKeyGenerationParameters(null, scheme.parameters()));
            pair = generator.internalGenerateKeyPair(
                    Arrays.copyOfRange(seeds, 0, n),
                    Arrays.copyOfRange(seeds, n, 2 * n),
                    Arrays.copyOfRange(seeds, 2 * n, 3 * n));
        }

        @Override
        public byte[] publicKey() {
            return ((SLHDSAPublicKeyParameters) pair.getPublic()).getEncoded();
        }

        @Override
        public void erase() {
            erasure.begin();
            ((SLHDSAPrivateKeyParameters) pair.getPrivate()).destroy();
        }

        @Override
        public byte[] sign(byte[] message, SecureRandom random) {
            erasure.requireKey();
            SLHDSASigner signer = new SLHDSASigner();
            signer.init(true, new ParametersWithRandom(pair.getPrivate(), random));
            return signer.generateSignature(message);
        }
    }

    private static final class Checker implements VerifyingKey {
        private final SLHDSAPublicKeyParameters key;
        private final int signatureLength;

        Checker(SlhDsa scheme, byte[] publicKey) {
            key = new SLHDSAPublicKeyParameters(scheme.parameters(), publicKey);
            signatureLength = scheme.signatureLength();
        }

        @Override
        public boolean verify(byte[] message, byte[] signature) {
            SLHDSASigner signer = new SLHDSASigner();
            signer.init(false, key);
            return signature.length == signatureLength && signer.verifySignature(message, signature);
        }
    }
}
