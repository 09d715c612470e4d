package org.cep.core.crypto;

import java.security.SecureRandom;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.bouncycastle.crypto.SecretWithEncapsulation;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.pqc.legacy.bike.BIKEKEMExtractor;
import org.bouncycastle.pqc.legacy.bike.BIKEKEMGenerator;
import org.bouncycastle.pqc.legacy.bike.BIKEKeyGenerationParameters;
import org.bouncycastle.pqc.legacy.bike.BIKEKeyPairGenerator;
import org.bouncycastle.pqc.legacy.bike.BIKEParameters;
import org.bouncycastle.pqc.legacy.bike.BIKEPrivateKeyParameters;
import org.bouncycastle.pqc.legacy.bike.BIKEPublicKeyParameters;

/** BIKE. A failure to decode can leak its private key, so a key must decapsulate only once, as a handshake's does. */
final class Bike implements ProviderKem.Engine {
    private final BIKEParameters parameters;

    Bike(int level) {
        parameters = switch (level) {
            case 1 -> BIKEParameters.bike128;
            case 3 -> BIKEParameters.bike192;
            case 5 -> BIKEParameters.bike256;
            default -> throw new IllegalArgumentException("BIKE has no level " + level);
        };
    }

    @Override
    public AsymmetricCipherKeyPair generate(SecureRandom random) {
        BIKEKeyPairGenerator generator = new BIKEKeyPairGenerator();
        generator.init(new BIKEKeyGenerationParameters(random, parameters));
        return generator.generateKeyPair();
    }

    @Override
    public byte[] encode(AsymmetricKeyParameter publicKey) {
        return ((BIKEPublicKeyParameters) publicKey).getEncoded();
    }

    @Override
    public SecretWithEncapsulation encapsulate(byte[] publicKey, SecureRandom random) {
        return new BIKEKEMGenerator(random).generateEncapsulated(new BIKEPublicKeyParameters(parameters, publicKey));
    }

    @Override
    public byte[] decapsulate(AsymmetricKeyParameter privateKey, byte[] enc) {
        return new BIKEKEMExtractor((BIKEPrivateKeyParameters) privateKey).extractSecret(enc);
    }
}
