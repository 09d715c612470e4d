package org.cep.core.crypto;

import java.security.SecureRandom;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.bouncycastle.crypto.SecretWithEncapsulation;
import org.bouncycastle.crypto.generators.CMCEKeyPairGenerator;
import org.bouncycastle.crypto.kems.CMCEKEMExtractor;
import org.bouncycastle.crypto.kems.CMCEKEMGenerator;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.crypto.params.CMCEKeyGenerationParameters;
import org.bouncycastle.crypto.params.CMCEParameters;
import org.bouncycastle.crypto.params.CMCEPrivateKeyParameters;
import org.bouncycastle.crypto.params.CMCEPublicKeyParameters;

/** Classic McEliece, with the faster ("f") key generation, which changes neither sizes nor the other operations. */
@SuppressWarnings("deprecation") // which is why it is only measured
final class McEliece implements ProviderKem.Engine {
    private final CMCEParameters parameters;

    McEliece(String name) {
        parameters = switch (name) {
            case "McEliece-460896" -> CMCEParameters.mceliece460896f;
            case "McEliece-6688128" -> CMCEParameters.mceliece6688128f;
            case "McEliece-6960119" -> CMCEParameters.mceliece6960119f;
            case "McEliece-8192128" -> CMCEParameters.mceliece8192128f;
            default -> throw new IllegalArgumentException(name);
        };
    }

    @Override
    public AsymmetricCipherKeyPair generate(SecureRandom random) {
        CMCEKeyPairGenerator generator = new CMCEKeyPairGenerator();
        generator.init(new CMCEKeyGenerationParameters(random, parameters));
        return generator.generateKeyPair();
    }

    @Override
    public byte[] encode(AsymmetricKeyParameter publicKey) {
        return ((CMCEPublicKeyParameters) publicKey).getEncoded();
    }

    @Override
    public SecretWithEncapsulation encapsulate(byte[] publicKey, SecureRandom random) {
        return new CMCEKEMGenerator(random).generateEncapsulated(new CMCEPublicKeyParameters(parameters, publicKey));
    }

    @Override
    public byte[] decapsulate(AsymmetricKeyParameter privateKey, byte[] enc) {
        return new CMCEKEMExtractor((CMCEPrivateKeyParameters) privateKey).extractSecret(enc);
    }
}
