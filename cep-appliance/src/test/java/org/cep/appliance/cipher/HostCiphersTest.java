package org.cep.appliance.cipher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.FrameCipher;
import org.cep.core.crypto.Secret;
import org.cep.core.frame.Frame;
import org.cep.core.rig.Frames;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HostCiphersTest {
    private final Random random = new Random(61850);

    @ParameterizedTest
    @ValueSource(strings = {"AES-256-GCM", "AES-256-GMAC", "ChaCha20-Poly1305"})
    void nettleAndTheJdkAgreeOnEveryByteAndRefuseTheSameForgeries(String name) {
        FrameAlgorithm algorithm = HostCiphers.TABLE.frame(name).orElseThrow();
        Secret key = Secret.copyOf(bytes(FrameAlgorithm.KEY_LENGTH));
        FrameCipher fast = algorithm.ciphers().apply(key);
        FrameCipher portable =
                Algorithms.standard().frame(name).orElseThrow().ciphers().apply(key);
        assertThat(HostCiphers.usesNettle(algorithm)).isTrue();

        for (int round = 0; round < 400; round++) {
            int header = round < 4 ? round % 2 : random.nextInt(200);
            int body = round < 4 ? round / 2 : random.nextInt(round % 10 == 0 ? Frame.MAX_LENGTH : 300);
            byte[] nonce = bytes(FrameCipher.NONCE_LENGTH);
            byte[] plain = bytes(header + body);
            byte[] sealed = Arrays.copyOf(plain, plain.length + FrameCipher.TAG_LENGTH);
            byte[] expected = sealed.clone();
            fast.seal(nonce, plain, header, body, sealed, header);
            portable.seal(nonce, plain, header, body, expected, header);
            assertThat(sealed).isEqualTo(expected);

            byte[] opened = new byte[body];
            byte[] forged = Frames.flipped(sealed, random.nextInt(sealed.length * 8));
            assertThat(fast.open(nonce, forged, header, body, opened, 0)).isFalse();
            assertThat(opened).isEqualTo(new byte[body]);
            assertThat(fast.open(nonce, sealed, header, body, opened, 0)).isTrue();
            assertThat(opened).isEqualTo(Arrays.copyOfRange(plain, header, plain.length));
        }
    }

    @Test
    void lengthsThatWouldOverrunTheNativeBufferAreRefused() {
        FrameCipher cipher = HostCiphers.TABLE
                .frame("AES-256-GCM")
                .orElseThrow()
                .ciphers()
                .apply(Secret.copyOf(bytes(FrameAlgorithm.KEY_LENGTH)));
        byte[] nonce = bytes(FrameCipher.NONCE_LENGTH);
        byte[] huge = new byte[1 << 16];

        assertThatThrownBy(() -> cipher.seal(nonce, huge, 10, 1 << 15, huge.clone(), 0))
                .isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> cipher.open(nonce, huge, 10, -1, huge.clone(), 0))
                .isInstanceOf(IndexOutOfBoundsException.class);
    }

    @Test
    void anErasedCipherRefusesToWorkAndFreesItsContextOnce() {
        FrameAlgorithm algorithm = HostCiphers.TABLE.frame("ChaCha20-Poly1305").orElseThrow();
        FrameCipher cipher = algorithm.ciphers().apply(Secret.copyOf(bytes(FrameAlgorithm.KEY_LENGTH)));
        byte[] nonce = bytes(FrameCipher.NONCE_LENGTH);
        byte[] tag = new byte[FrameCipher.TAG_LENGTH];
        cipher.erase();
        cipher.erase();

        assertThat(cipher).isInstanceOf(NettleCipher.class);
        assertThatThrownBy(() -> cipher.seal(nonce, nonce, 0, 0, tag, 0)).hasMessage("the key has been erased");
        assertThatThrownBy(() -> cipher.open(nonce, tag, 0, 0, nonce, 0)).hasMessage("the key has been erased");
        assertThat(tag).containsOnly(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            flags : fpu aes pclmulqdq avx2        | AES-256-GMAC AES-256-GCM AES-256-CCM
            Features : fp asimd aes pmull sha2    | AES-256-GMAC AES-256-GCM AES-256-CCM
            flags : fpu aes sse2                  | AES-256-CCM
            flags : fpu vaes pclmulqdq            | ''
            Features : fp asimd evtstrm crc32     | ''
            """)
    void aesIsOfferedOnlyWithTheInstructionsForIt(String line, String offered, @TempDir Path folder)
            throws IOException {
        Path cpuinfo = Files.writeString(folder.resolve("cpuinfo"), "processor\t: 0\n" + line + "\n");

        assertThat(String.join(
                        " ",
                        new HostCiphers(cpuinfo)
                                .table().names().stream()
                                        .filter(name -> name.startsWith("AES"))
                                        .toList()))
                .isEqualTo(offered);
    }

    @ParameterizedTest
    @CsvSource({
        "AES-256-GCM, ChaCha20-Poly1305",
        "AES-256-CCM, ChaCha20-Poly1305",
        "AES-256-GMAC, HMAC-SHA256",
        "ML-DSA-44, ML-DSA-44"
    })
    void aPolicysRefusedAlgorithmGivesWayToOneThatHidesAsMuch(String asked, String used, @TempDir Path folder) {
        assertThat(new HostCiphers(folder.resolve("absent")).table().frameOrEquivalent(asked))
                .map(FrameAlgorithm::name)
                .hasValue(used);
    }

    private byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }
}
