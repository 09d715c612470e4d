package org.cep.core.crypto;

/**
 * Arithmetic on ML-KEM's polynomials (FIPS 203, section 4.3), held as 256 coefficients from 0 to q - 1. No branch,
 * index or division depends on a coefficient.
 */
final class Ring {
    static final int N = 256;
    static final int Q = 3329;

    private static final int ROOT_OF_UNITY = 17;
    private static final int INVERSE_OF_128 = 3303;
    private static final int SHIFT = 40;
    private static final long RECIPROCAL = (1L << SHIFT) / Q + 1;
    private static final int[] ZETAS = zetas();

    private Ring() {}

    /** The floor of x / q. It is exact for 0 <= x < 2^28, where the reciprocal's excess adds less than 1 / q. */
    static int quotient(int x) {
        return (int) ((x * RECIPROCAL) >>> SHIFT);
    }

    static int reduce(int x) {
        return x - Q * quotient(x);
    }

    static void add(int[] sum, int[] term) {
        for (int i = 0; i < N; i++) {
            sum[i] = reduce(sum[i] + term[i]);
        }
    }

    static void subtract(int[] difference, int[] term) {
        for (int i = 0; i < N; i++) {
            difference[i] = reduce(difference[i] + Q - term[i]);
        }
    }

    /** Algorithm 9, in place. Coefficients grow by at most q in each of the seven layers and are reduced at the end. */
    static int[] ntt(int[] f) {
        int next = 1;
        for (int length = N >> 1; length >= 2; length >>= 1) {
            for (int start = 0; start < N; start += 2 * length) {
                int zeta = ZETAS[next++];
                for (int j = start; j < start + length; j++) {
                    int t = reduce(zeta * f[j + length]);
                    f[j + length] = f[j] + Q - t;
                    f[j] += t;
                }
            }
        }
        for (int i = 0; i < N; i++) {
            f[i] = reduce(f[i]);
        }
        return f;
    }

    /** Algorithm 10, in place. */
    static int[] inverseNtt(int[] f) {
        int next = ZETAS.length - 1;
        for (int length = 2; length < N; length <<= 1) {
            for (int start = 0; start < N; start += 2 * length) {
                int zeta = ZETAS[next--];
                for (int j = start; j < start + length; j++) {
                    int t = f[j];
                    f[j] = reduce(t + f[j + length]);
                    f[j + length] = reduce(zeta * (f[j + length] + Q - t));
                }
            }
        }
        for (int i = 0; i < N; i++) {
            f[i] = reduce(f[i] * INVERSE_OF_128);
        }
        return f;
    }

    /** The inner product of two vectors in the NTT domain (algorithms 11 and 12). */
    static int[] dot(int[][] left, int[][] right) {
        int[] sum = new int[N];
        for (int k = 0; k < left.length; k++) {
            int[] f = left[k];
            int[] g = right[k];
            for (int i = 0; i < N; i += 2) {
                // The moduli of neighbouring pairs are X^2 - zeta and X^2 + zeta, with the last layer's zetas.
                int zeta = ZETAS[(N + i) >> 2];
                int gamma = (i & 2) == 0 ? zeta : Q - zeta;
                sum[i] = reduce(sum[i] + f[i] * g[i] + reduce(f[i + 1] * g[i + 1]) * gamma);
                sum[i + 1] = reduce(sum[i + 1] + f[i] * g[i + 1] + f[i + 1] * g[i]);
            }
        }
        return sum;
    }

    /** The powers of 17 in bit-reversed order (appendix A). */
    private static int[] zetas() {
        int[] zetas = new int[N >> 1];
        int power = 1;
        for (int exponent = 0; exponent < zetas.length; exponent++) {
            zetas[Integer.reverse(exponent) >>> (Integer.SIZE - 7)] = power;
            power = reduce(power * ROOT_OF_UNITY);
        }
        return zetas;
    }
}
