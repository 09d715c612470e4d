package org.cep.core.crypto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.cep.core.crypto.Vectors.acvp;
import static org.cep.core.crypto.Vectors.hex;
import static org.cep.core.crypto.Vectors.replaying;

import java.io.IOException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.cep.core.wire.BigEndian;
import org.cep.core.wire.Problem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KemTest {
    private static final String ENCAP_DECAP = "acvp-ml-kem-encapdecap.json";

    private final SecureRandom random = new SecureRandom();

    static List<MlKem> mlKems() {
        return List.of(MlKem.ML_KEM_512, MlKem.ML_KEM_768, MlKem.ML_KEM_1024);
    }

    static Stream<Kem> all() {
        return Stream.concat(Algorithms.standard().kems().stream(), Stream.of(new X25519Kem()));
    }

    @ParameterizedTest
    @MethodSource("mlKems")
    void generatesNistsKeys(Kem kem) throws IOException {
        assertThat(acvp("acvp-ml-kem-keygen.json", kem, "")).hasSize(25).allSatisfy(test -> {
            Kem.PrivateKey key = kem.generate(replaying(hex(test, "d"), hex(test, "z")));
            assertThat(key.publicKey()).isEqualTo(hex(test, "ek"));
        });
    }

    @ParameterizedTest
    @MethodSource("mlKems")
    void encapsulatesAsNistDoes(Kem kem) throws IOException {
        assertThat(acvp(ENCAP_DECAP, kem, "encapsulation")).hasSize(25).allSatisfy(test -> {
            Kem.Encapsulation result = kem.encapsulate(hex(test, "ek"), replaying(hex(test, "m")));
            assertThat(result.enc()).isEqualTo(hex(test, "c"));
            assertThat(result.sharedSecret().reveal()).isEqualTo(hex(test, "k"));
        });
    }

    @ParameterizedTest
    @MethodSource("mlKems")
    void decapsulatesAndRejectsImplicitlyAsNistDoes(MlKem kem) throws IOException {
        assertThat(acvp(ENCAP_DECAP, kem, "decapsulation")).hasSize(10).allSatisfy(test -> {
            Secret secret = kem.privateKey(hex(test, "dk")).decapsulate(hex(test, "c"));
            assertThat(secret.reveal()).isEqualTo(hex(test, "k"));
        });
    }

    @ParameterizedTest
    @MethodSource("mlKems")
    void refusesThePublicKeysThatNistRefuses(Kem kem) throws IOException {
        assertThat(acvp(ENCAP_DECAP, kem, "encapsulationKeyCheck")).hasSize(10).allSatisfy(test -> {
            if (test.required("testPassed").asBoolean()) {
                assertThat(kem.encapsulate(hex(test, "ek"), random).enc()).isNotEmpty();
            } else {
                assertThatThrownBy(() -> kem.encapsulate(hex(test, "ek"), random))
                        .isInstanceOf(Problem.class);
            }
        });
    }

    @ParameterizedTest
    @MethodSource("mlKems")
    void namesACoefficientOutOfRange(Kem kem) {
        byte[] publicKey = kem.generate(random).publicKey();
        BigEndian.put16(publicKey, 0, 0xFFFF);

        assertThatThrownBy(() -> kem.encapsulate(publicKey, random))
                .isInstanceOf(Problem.class)
                .hasMessage("the " + kem.name() + " public key has a coefficient out of range");
    }

    @ParameterizedTest
    @MethodSource("all")
    void namesAWrongLength(Kem kem) {
        Kem.PrivateKey key = kem.generate(random);
        byte[] enc = kem.encapsulate(key.publicKey(), random).enc();

        for (int change : new int[] {-32, -1, 1}) {
            byte[] publicKey = Arrays.copyOf(key.publicKey(), key.publicKey().length + change);
            assertThatThrownBy(() -> kem.encapsulate(publicKey, random))
                    .isInstanceOf(Problem.class)
                    .hasMessageContainingAll(kem.name(), publicKey.length + " bytes");
            assertThatThrownBy(() -> key.decapsulate(Arrays.copyOf(enc, enc.length + change)))
                    .isInstanceOf(Problem.class)
                    .hasMessageContainingAll(kem.name(), "instead of " + enc.length);
        }
    }

    @ParameterizedTest
    @MethodSource("all")
    void hasItsListedSizesWhichLeaveRoomInAStrangersMessage(Kem kem) {
        Kem.PrivateKey key = kem.generate(random);
        assertThat(key.publicKey()).hasSize(kem.profile().publicKeyLength()).hasSizeLessThan(16 * 1024);
        assertThat(kem.encapsulate(key.publicKey(), random).enc())
                .hasSize(kem.profile().outputLength())
                .hasSizeLessThan(16 * 1024);
    }

    @ParameterizedTest
    @MethodSource("all")
    void damagedInputIsAProblemOrYieldsAnotherSecret(Kem kem) {
        Kem.PrivateKey key = kem.generate(random);
        Kem.Encapsulation genuine = kem.encapsulate(key.publicKey(), random);
        List<Supplier<Secret>> attempts = new ArrayList<>();
        damaged(genuine.enc()).forEach(enc -> attempts.add(() -> key.decapsulate(enc)));
        damaged(key.publicKey())
                .forEach(other ->
                        attempts.add(() -> kem.encapsulate(other, random).sharedSecret()));
        for (Supplier<Secret> attempt : attempts) {
            try {
                assertThat(attempt.get().reveal())
                        .isNotEqualTo(genuine.sharedSecret().reveal());
            } catch (Problem refused) {
                assertThat(refused).hasMessageContaining(kem.name());
            }
        }
    }

    private static List<byte[]> damaged(byte[] genuine) {
        byte[] ones = new byte[genuine.length];
        Arrays.fill(ones, (byte) -1);
        return List.of(
                new byte[genuine.length],
                ones,
                Vectors.bytes(new Random(1), genuine.length),
                Vectors.flipped(genuine, 0),
                Vectors.flipped(genuine, genuine.length - 1));
    }

    @Test
    void mcElieceAgreesOnASecretInItsListedSizes() {
        Kem kem = Catalogue.benchmarkKems().get(1);
        Kem.PrivateKey key = kem.generate(random);
        Kem.Encapsulation sent = kem.encapsulate(key.publicKey(), random);
        assertThat(key.decapsulate(sent.enc()).reveal())
                .hasSize(32)
                .isEqualTo(sent.sharedSecret().reveal());
    }

    @Test
    void x25519RefusesAPointOfSmallOrder() {
        Kem kem = new X25519Kem();

        assertThatThrownBy(() -> kem.encapsulate(new byte[32], random)).isInstanceOf(Problem.class);
        assertThatThrownBy(() -> kem.generate(random).decapsulate(new byte[32])).isInstanceOf(Problem.class);
    }
}
