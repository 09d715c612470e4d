package org.cep.simulation;

import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.Hashes;
import org.cep.core.crypto.Kem;
import org.cep.core.crypto.Secret;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.WireWriter;

/** A KEM and signatures that cost one hash. They notice any change, but only hold against attackers who do not compute. */
final class StandIns {
    /** Low enough to be reached in seconds. {@link Traffic} keeps a quarter of it from passing within one handshake. */
    static final int TINY_LIMIT = 64;

    static final Algorithms TABLE = table();

    private StandIns() {}

    private static Algorithms table() {
        FrameAlgorithm hmac = Algorithms.standard().frame("HMAC-SHA256").orElseThrow();
        FrameAlgorithm gcm = Algorithms.standard().frame("AES-256-GCM").orElseThrow();
        SignatureScheme brief = new HashSignature("brief", 32);
        SignatureScheme bulky = new HashSignature("bulky", 1600);
        return new Algorithms(
                List.of(
                        hmac,
                        gcm,
                        new FrameAlgorithm("tiny-limit", false, TINY_LIMIT, hmac.ciphers(), null),
                        new FrameAlgorithm("signed", false, hmac.frameLimit(), hmac.ciphers(), brief),
                        new FrameAlgorithm("signed-in-pieces", false, hmac.frameLimit(), hmac.ciphers(), bulky)),
                List.of(new HashKem("first-kem", 1), new HashKem("second-kem", 2)),
                List.of(brief));
    }

    private static byte[] hash(byte[] first, byte[] second) {
        return Hashes.sha256(new WireWriter().fixed(first).fixed(second).toArray());
    }

    private record HashKem(String name, int id) implements Kem {
        @Override
        public PrivateKey generate(SecureRandom random) {
            byte[] key = Bytes.random(16, random).array();
            return new PrivateKey() {
                @Override
                public byte[] publicKey() {
                    return key;
                }

                @Override
                public Secret decapsulate(byte[] enc) {
                    return Secret.copyOf(hash(key, enc));
                }

                @Override
                public void erase() {}
            };
        }

        @Override
        public Encapsulation encapsulate(byte[] publicKey, SecureRandom random) {
            byte[] enc = Bytes.random(16, random).array();
            return new Encapsulation(Secret.copyOf(hash(publicKey, enc)), enc);
        }
    }

    private record HashSignature(String name, int signatureLength) implements SignatureScheme {
        @Override
        public SigningKey signingKey(Secret seed) {
            byte[] key = Hashes.sha256(seed.reveal());
            return new SigningKey() {
                @Override
                public byte[] publicKey() {
                    return key;
                }

                @Override
                public byte[] sign(byte[] message, SecureRandom random) {
                    return signature(key, message);
                }

                @Override
                public void erase() {}
            };
        }

        @Override
        public VerifyingKey verifyingKey(byte[] publicKey) {
            return (message, signature) -> Arrays.equals(signature, signature(publicKey, message));
        }

        private byte[] signature(byte[] key, byte[] message) {
            return Arrays.copyOf(hash(key, message), signatureLength);
        }
    }
}
