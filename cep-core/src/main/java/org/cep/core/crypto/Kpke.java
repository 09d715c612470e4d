package org.cep.core.crypto;

import static org.cep.core.crypto.RingCodec.FULL;
import static org.cep.core.crypto.RingCodec.compress;
import static org.cep.core.crypto.RingCodec.decode;
import static org.cep.core.crypto.RingCodec.decompress;
import static org.cep.core.crypto.RingCodec.encode;
import static org.cep.core.crypto.RingCodec.length;
import static org.cep.core.crypto.RingCodec.noise;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import org.cep.core.wire.Problem;

/** K-PKE, the CPA-secure scheme inside ML-KEM (FIPS 203, section 5), which no provider exposes. */
record Kpke(int level, int k, int eta1, int du, int dv) implements Encryption {
    static final Kpke K_PKE_512 = new Kpke(1, 2, 3, 10, 4);
    static final Kpke K_PKE_768 = new Kpke(3, 3, 2, 10, 4);
    static final Kpke K_PKE_1024 = new Kpke(5, 4, 2, 11, 5);

    private static final int ETA2 = 2;

    @Override
    public Profile profile() {
        return new Profile(level, k * length(FULL) + LENGTH, k * length(du) + length(dv));
    }

    /** Algorithm 13. */
    @Override
    public PrivateKey privateKey(byte[] seed) {
        try {
            MessageDigest g = MessageDigest.getInstance("SHA3-512");
            g.update(seed);
            byte[] both = g.digest(new byte[] {(byte) k});
            return privateKey(Arrays.copyOf(both, LENGTH), Arrays.copyOfRange(both, LENGTH, both.length));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Algorithm 13 from its second line. */
    PrivateKey privateKey(byte[] rho, byte[] sigma) {
        int[][] s = new int[k][];
        Arrays.setAll(s, i -> Ring.ntt(noise(sigma, i, eta1)));
        byte[] encoded = new byte[profile().publicKeyLength()];
        for (int i = 0; i < k; i++) {
            int[][] row = new int[k][];
            for (int j = 0; j < k; j++) {
                row[j] = RingCodec.uniform(rho, i, j);
            }
            int[] t = Ring.dot(row, s);
            Ring.add(t, Ring.ntt(noise(sigma, k + i, eta1)));
            encode(t, FULL, encoded, i * length(FULL));
        }
        System.arraycopy(rho, 0, encoded, k * length(FULL), LENGTH);
        return new Decryptor(s, publicKey(encoded));
    }

    /** Makes the checks of section 7.2. */
    @Override
    public PublicKey publicKey(byte[] encoded) {
        String name = "K-PKE-" + k * Ring.N;
        Lengths.require(encoded, profile().publicKeyLength(), name, "public key");
        int[][] t = new int[k][];
        Arrays.setAll(t, i -> decode(encoded, i * length(FULL), FULL));
        for (int[] polynomial : t) {
            for (int coefficient : polynomial) {
                if (coefficient >= Ring.Q) {
                    throw new Problem("the " + name + " public key has a coefficient out of range");
                }
            }
        }
        return new Encryptor(encoded.clone(), t);
    }

    private final class Encryptor implements PublicKey {
        private final byte[] encoded;
        private final int[][] t;

        Encryptor(byte[] encoded, int[][] t) {
            this.encoded = encoded;
            this.t = t;
        }

        @Override
        public byte[] encoded() {
            return encoded.clone();
        }

        /** Algorithm 14. */
        @Override
        public byte[] encrypt(byte[] message, byte[] coins) {
            byte[] rho = Arrays.copyOfRange(encoded, k * length(FULL), encoded.length);
            int[][] y = new int[k][];
            Arrays.setAll(y, i -> Ring.ntt(noise(coins, i, eta1)));
            byte[] ciphertext = new byte[profile().outputLength()];
            for (int i = 0; i < k; i++) {
                int[][] column = new int[k][];
                for (int j = 0; j < k; j++) {
                    column[j] = RingCodec.uniform(rho, j, i);
                }
                int[] u = Ring.inverseNtt(Ring.dot(column, y));
                Ring.add(u, noise(coins, k + i, ETA2));
                encode(compress(u, du), du, ciphertext, i * length(du));
            }
            int[] v = Ring.inverseNtt(Ring.dot(t, y));
            Ring.add(v, noise(coins, 2 * k, ETA2));
            Ring.add(v, decompress(decode(message, 0, 1), 1));
            encode(compress(v, dv), dv, ciphertext, k * length(du));
            return ciphertext;
        }
    }

    private final class Decryptor implements PrivateKey {
        private final int[][] s;
        private final PublicKey publicKey;

        Decryptor(int[][] s, PublicKey publicKey) {
            this.s = s;
            this.publicKey = publicKey;
        }

        @Override
        public PublicKey publicKey() {
            return publicKey;
        }

        /** Algorithm 15. */
        @Override
        public byte[] decrypt(byte[] ciphertext) {
            int[][] u = new int[k][];
            Arrays.setAll(u, i -> Ring.ntt(decompress(decode(ciphertext, i * length(du), du), du)));
            int[] w = decompress(decode(ciphertext, k * length(du), dv), dv);
            Ring.subtract(w, Ring.inverseNtt(Ring.dot(s, u)));
            byte[] message = new byte[LENGTH];
            encode(compress(w, 1), 1, message, 0);
            return message;
        }
    }
}
