package org.cep.core.crypto;

import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.SignatureException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Arrays;
import javax.security.auth.DestroyFailedException;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.jcajce.provider.asymmetric.util.KeyUtil;
import org.cep.core.wire.Bytes;

/**
 * The same ML-DSA, run by the JDK. It is the faster once it is optimised with the processor's vector instructions, and
 * much the slower until then, so it suits frames and not handshakes.
 */
public final class JdkMlDsa implements SignatureScheme {
    private final MlDsa row;

    private JdkMlDsa(MlDsa row) {
        this.row = row;
    }

    /** Any other scheme is returned as it is. */
    public static SignatureScheme inPlaceOf(SignatureScheme scheme) {
        return scheme instanceof MlDsa row ? new JdkMlDsa(row) : scheme;
    }

    @Override
    public SigningKey signingKey(Secret seed) {
        // JDK 25 cannot read a seed, but takes the key that it expands to.
        var expanded = row.expand(seed);
        byte[] raw = expanded.getEncoded();
        byte[] encoded = KeyUtil.getEncodedPrivateKeyInfo(identifier(), new DEROctetString(raw));
        try {
            PrivateKey key = KeyFactory.getInstance(name()).generatePrivate(new PKCS8EncodedKeySpec(encoded));
            return new Signer(name(), key, Bytes.of(expanded.getPublicKey()));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        } finally {
            expanded.destroy();
            Arrays.fill(raw, (byte) 0);
            Arrays.fill(encoded, (byte) 0);
        }
    }

    @Override
    public VerifyingKey verifyingKey(byte[] publicKey) {
        Lengths.require(publicKey, profile().publicKeyLength(), name(), "public key");
        try {
            byte[] encoded = KeyUtil.getEncodedSubjectPublicKeyInfo(identifier(), publicKey);
            return new Checker(row, KeyFactory.getInstance(name()).generatePublic(new X509EncodedKeySpec(encoded)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public int signatureLength() {
        return row.signatureLength();
    }

    @Override
    public String name() {
        return row.name();
    }

    @Override
    public Profile profile() {
        return row.profile();
    }

    @Override
    public String remark() {
        return row.remark();
    }

    @Override
    public String toString() {
        return name();
    }

    private AlgorithmIdentifier identifier() {
        return new AlgorithmIdentifier(
                switch (profile().level()) {
                    case 2 -> NISTObjectIdentifiers.id_ml_dsa_44;
                    case 3 -> NISTObjectIdentifiers.id_ml_dsa_65;
                    default -> NISTObjectIdentifiers.id_ml_dsa_87;
                });
    }

    private record Signer(String name, PrivateKey key, Bytes publicBytes) implements SigningKey {
        @Override
        public byte[] publicKey() {
            return publicBytes.array();
        }

        @Override
        public void erase() {
            try {
                key.destroy();
            } catch (DestroyFailedException e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        public byte[] sign(byte[] message, SecureRandom random) {
            if (key.isDestroyed()) {
                throw new IllegalStateException("the key has been erased");
            }
            try {
                Signature signature = Signature.getInstance(name);
                signature.initSign(key, random);
                signature.update(message);
                return signature.sign();
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        public String toString() {
            return name;
        }
    }

    private record Checker(MlDsa row, PublicKey key) implements VerifyingKey {
        @Override
        public boolean verify(byte[] message, byte[] signature) {
            if (signature.length != row.signatureLength()) {
                return false;
            }
            try {
                Signature verifier = Signature.getInstance(row.name());
                verifier.initVerify(key);
                verifier.update(message);
                return verifier.verify(signature);
            } catch (SignatureException malformed) {
                return false;
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
