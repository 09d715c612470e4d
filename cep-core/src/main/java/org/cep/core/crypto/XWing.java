package org.cep.core.crypto;

import java.security.SecureRandom;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.bouncycastle.crypto.SecretWithEncapsulation;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.pqc.crypto.xwing.XWingKEMExtractor;
import org.bouncycastle.pqc.crypto.xwing.XWingKEMGenerator;
import org.bouncycastle.pqc.crypto.xwing.XWingKeyGenerationParameters;
import org.bouncycastle.pqc.crypto.xwing.XWingKeyPairGenerator;
import org.bouncycastle.pqc.crypto.xwing.XWingPrivateKeyParameters;
import org.bouncycastle.pqc.crypto.xwing.XWingPublicKeyParameters;

/** X-Wing, which draft-ietf-hpke-pq calls MLKEM768-X25519. It holds as long as either half does. */
final class XWing implements ProviderKem.Engine {
    @Override
    public AsymmetricCipherKeyPair generate(SecureRandom random) {
        XWingKeyPairGenerator generator = new XWingKeyPairGenerator();
        generator.init(new XWingKeyGenerationParameters(random));
        return generator.generateKeyPair();
    }

    @Override
    public byte[] encode(AsymmetricKeyParameter publicKey) {
        return ((XWingPublicKeyParameters) publicKey).getEncoded();
    }

    @Override
    public SecretWithEncapsulation encapsulate(byte[] publicKey, SecureRandom random) {
        return new XWingKEMGenerator(random).generateEncapsulated(new XWingPublicKeyParameters(publicKey));
    }

    @Override
    public byte[] decapsulate(AsymmetricKeyParameter privateKey, byte[] enc) {
        return new XWingKEMExtractor((XWingPrivateKeyParameters) privateKey).extractSecret(enc);
    }
}
