package org.cep.appliance.cipher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.Random;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.FrameCipher;
import org.cep.core.crypto.Secret;
import org.cep.core.frame.Frame;
import org.cep.core.rig.Frames;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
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

    private byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }
}
