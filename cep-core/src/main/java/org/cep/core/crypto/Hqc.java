package org.cep.core.crypto;

import java.security.SecureRandom;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.bouncycastle.crypto.SecretWithEncapsulation;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.pqc.crypto.hqc.HQCKEMExtractor;
import org.bouncycastle.pqc.crypto.hqc.HQCKEMGenerator;
import org.bouncycastle.pqc.crypto.hqc.HQCKeyGenerationParameters;
import org.bouncycastle.pqc.crypto.hqc.HQCKeyPairGenerator;
import org.bouncycastle.pqc.crypto.hqc.HQCParameters;
import org.bouncycastle.pqc.crypto.hqc.HQCPrivateKeyParameters;
import org.bouncycastle.pqc.crypto.hqc.HQCPublicKeyParameters;

/** HQC, as specified in August 2025. */
final class Hqc implements ProviderKem.Engine {
    private final HQCParameters parameters;

    Hqc(int level) {
        parameters = switch (level) {
            case 1 -> HQCParameters.hqc128;
            case 3 -> HQCParameters.hqc192;
            case 5 -> HQCParameters.hqc256;
            default -> throw new IllegalArgumentException("HQC has no level " + level);
        };
    }

    @Override
    public AsymmetricCipherKeyPair generate(SecureRandom random) {
        HQCKeyPairGenerator generator = new HQCKeyPairGenerator();
        generator.init(new HQCKeyGenerationParameters(random, parameters));
        return generator.generateKeyPair();
    }

    @Override
    public byte[] encode(AsymmetricKeyParameter publicKey) {
        return ((HQCPublicKeyParameters) publicKey).getEncoded();
    }

    @Override
    public SecretWithEncapsulation encapsulate(byte[] publicKey, SecureRandom random) {
        return new HQCKEMGenerator(random).generateEncapsulated(new HQCPublicKeyParameters(parameters, publicKey));
    }

    @Override
    public byte[] decapsulate(AsymmetricKeyParameter privateKey, byte[] enc) {
        return new HQCKEMExtractor((HQCPrivateKeyParameters) privateKey).extractSecret(enc);
    }
}
