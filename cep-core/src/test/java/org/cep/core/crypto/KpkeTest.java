package org.cep.core.crypto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.cep.core.crypto.Vectors.bytes;
import static org.cep.core.crypto.Vectors.hex;
import static org.cep.core.crypto.Vectors.replaying;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cep.core.SharedData;
import org.cep.core.wire.Problem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class KpkeTest {
    private final Random random = new Random(1);

    static Stream<Arguments> levels() {
        return Stream.of(
                Arguments.of(Kpke.K_PKE_512, MlKem.ML_KEM_512),
                Arguments.of(Kpke.K_PKE_768, MlKem.ML_KEM_768),
                Arguments.of(Kpke.K_PKE_1024, MlKem.ML_KEM_1024));
    }

    @ParameterizedTest
    @MethodSource("levels")
    void passesTheIntermediateVectors(Kpke scheme, Kem kem) throws IOException {
        Path file = SharedData.file("vectors/" + kem.name().toLowerCase(Locale.ROOT) + "-intermediate.txt");
        List<String> lines = Files.readAllLines(file);
        // These vectors expand d as the draft of FIPS 203 did, so the key starts from what that yields.
        Encryption.PrivateKey key = scheme.privateKey(first(lines, "ρ"), first(lines, "σ"));
        assertThat(key.publicKey().encoded()).isEqualTo(first(lines, "ek"));
        assertThat(scheme.publicKey(first(lines, "ek")).encrypt(first(lines, "m"), first(lines, "r")))
                .isEqualTo(first(lines, "c"));
        assertThat(key.decrypt(first(lines, "c"))).isEqualTo(first(lines, "m"));
    }

    @ParameterizedTest
    @MethodSource("levels")
    void generatesNistsKeys(Kpke scheme, Kem kem) throws IOException {
        assertThat(Vectors.acvp("acvp-ml-kem-keygen.json", kem, ""))
                .hasSize(25)
                .allSatisfy(test -> assertThat(
                                scheme.privateKey(hex(test, "d")).publicKey().encoded())
                        .isEqualTo(hex(test, "ek")));
    }

    /** ML-KEM's ciphertext is K-PKE's, with coins from the message and the key (FIPS 203, algorithm 17). */
    @ParameterizedTest
    @MethodSource("levels")
    void agreesWithTheSchemeInsideBouncyCastlesMlKem(Kpke scheme, Kem kem) throws GeneralSecurityException {
        for (int round = 0; round < 100; round++) {
            byte[] seed = bytes(random, 32);
            byte[] message = bytes(random, 32);
            Encryption.PrivateKey ours = scheme.privateKey(seed);
            byte[] publicKey = kem.generate(replaying(seed, new byte[32])).publicKey();
            byte[] theirs = kem.encapsulate(publicKey, replaying(message)).enc();
            MessageDigest g = MessageDigest.getInstance("SHA3-512");
            g.update(message);
            byte[] coins = Arrays.copyOfRange(
                    g.digest(MessageDigest.getInstance("SHA3-256").digest(publicKey)), 32, 64);
            assertThat(ours.publicKey().encoded()).isEqualTo(publicKey);
            assertThat(ours.publicKey().encrypt(message, coins)).isEqualTo(theirs);
            assertThat(ours.decrypt(theirs)).isEqualTo(message);
        }
    }

    @ParameterizedTest
    @MethodSource("levels")
    void refusesThePublicKeysThatNistRefuses(Kpke scheme, Kem kem) throws IOException {
        assertThat(Vectors.acvp("acvp-ml-kem-encapdecap.json", kem, "encapsulationKeyCheck"))
                .hasSize(10)
                .allSatisfy(test -> {
                    if (test.required("testPassed").asBoolean()) {
                        assertThat(scheme.publicKey(hex(test, "ek")).encoded()).isEqualTo(hex(test, "ek"));
                    } else {
                        assertThatThrownBy(() -> scheme.publicKey(hex(test, "ek")))
                                .isInstanceOf(Problem.class);
                    }
                });
    }

    @Test
    void multiplyingByTheReciprocalDividesExactly() {
        // The quotient never falls as x rises, so it is right everywhere if it steps at the right places.
        assertThat(IntStream.rangeClosed(1, (1 << 28) / Ring.Q + 1)
                        .filter(n -> Ring.quotient(n * Ring.Q) != n || Ring.quotient(n * Ring.Q - 1) != n - 1))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4, 5, 10, 11})
    void compressesEveryCoefficientAsTheStandardRounds(int width) {
        for (int x = 0; x < Ring.Q; x++) {
            int[] f = new int[Ring.N];
            f[0] = x;
            assertThat(RingCodec.compress(f, width)[0])
                    .isEqualTo(Math.round((double) (x << width) / Ring.Q) % (1 << width));
        }
    }

    private static byte[] first(List<String> lines, String name) {
        String line = lines.stream()
                .filter(each -> each.startsWith(name + " = "))
                .findFirst()
                .orElseThrow();
        return HexFormat.of().parseHex(line.substring(line.lastIndexOf(' ') + 1));
    }
}
