package org.cep.core.crypto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bouncycastle.util.Arrays.concatenate;
import static org.cep.core.crypto.FrameCipher.NONCE_LENGTH;
import static org.cep.core.crypto.FrameCipher.TAG_LENGTH;
import static org.cep.core.crypto.Vectors.bytes;
import static org.cep.core.crypto.Vectors.flipped;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cep.core.wire.BigEndian;
import org.cep.core.wire.Problem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FrameCipherTest {
    private static final int HEADER = 30;

    private final Random random = new Random(1);
    private final byte[] key = bytes(random, FrameAlgorithm.KEY_LENGTH);
    private final byte[] nonce = new byte[NONCE_LENGTH];
    private final byte[] plain = bytes(random, HEADER + 50);
    private final byte[] out = new byte[100];

    static List<FrameAlgorithm> all() {
        return Algorithms.standard().frames();
    }

    static Stream<FrameAlgorithm> withNonce() {
        return all().stream()
                .filter(algorithm -> !(algorithm.ciphers().apply(Secret.copyOf(new byte[32])) instanceof HmacCipher));
    }

    @ParameterizedTest
    @MethodSource("all")
    void agreesWithAnotherImplementationAndWritesNowhereElse(FrameAlgorithm algorithm) throws Exception {
        FrameCipher cipher = cipher(algorithm);
        FrameCipher receiver = cipher(algorithm);
        byte[] margin = new byte[7];
        for (int size : IntStream.concat(IntStream.range(0, 70), IntStream.of(511, 512, 513, 1500, 9000))
                .toArray()) {
            BigEndian.put64(nonce, 4, size);
            int length = algorithm.encrypts() ? size : 0;
            byte[] header = bytes(random, 1 + random.nextInt(300) + size - length);
            byte[] body = bytes(random, length);
            byte[] expected = ReferenceCiphers.seal(algorithm.name(), key, nonce, header, body);

            byte[] sealed = new byte[expected.length + 2 * margin.length];
            cipher.seal(nonce, concatenate(header, body, key), header.length, length, sealed, margin.length);
            assertThat(sealed).isEqualTo(concatenate(margin, expected, margin));

            byte[] wire = concatenate(header, expected, key);
            byte[] opened = new byte[margin.length + length];
            assertThat(receiver.open(nonce, wire, header.length, length, opened, margin.length))
                    .isTrue();
            assertThat(opened).isEqualTo(concatenate(margin, body));
            assertThat(wire).isEqualTo(concatenate(header, expected, key));
        }
    }

    @Test
    void hmacRefusesABodyThatItWouldLeaveUnprotected() {
        assertThatThrownBy(() -> seal(new HmacCipher(Secret.copyOf(key)), 50))
                .isInstanceOf(IllegalArgumentException.class);
    }

    @ParameterizedTest
    @MethodSource("all")
    void forgeriesRevealNothingAndTheGenuineFrameStillOpens(FrameAlgorithm algorithm) {
        FrameCipher receiver = cipher(algorithm);
        for (int length : new int[] {0, algorithm.encrypts() ? 50 : 0}) {
            byte[] wire = seal(cipher(algorithm), length);
            for (int at = 0; at < wire.length; at++) {
                Arrays.fill(out, (byte) 0);
                assertThat(receiver.open(nonce, flipped(wire, at), HEADER, length, out, 0))
                        .isFalse();
                assertThat(out).containsOnly(0);
                assertThat(receiver.open(nonce, wire, HEADER, length, out, 0)).isTrue();
            }
        }
    }

    @ParameterizedTest
    @MethodSource("withNonce")
    void anotherNonceDoesNotOpen(FrameAlgorithm algorithm) {
        byte[] wire = seal(cipher(algorithm), 50);

        assertThat(cipher(algorithm).open(flipped(nonce, 11), wire, HEADER, 50, out, 0))
                .isFalse();
    }

    @ParameterizedTest
    @MethodSource("withNonce")
    void neverSealsTwiceRunningUnderOneNonce(FrameAlgorithm algorithm) {
        FrameCipher cipher = cipher(algorithm);
        for (int counter = 0; counter < 3; counter++) {
            BigEndian.put64(nonce, 4, counter);
            byte[] wire = seal(cipher, 50);
            assertThatThrownBy(() -> seal(cipher, 50)).isInstanceOf(IllegalStateException.class);
            assertThatThrownBy(() -> seal(cipher, 50)).isInstanceOf(IllegalStateException.class);
            assertThat(cipher.open(nonce, wire, HEADER, 50, out, 0)).isTrue();
        }
    }

    @ParameterizedTest
    @MethodSource("all")
    void refusesAShortKey(FrameAlgorithm algorithm) {
        assertThatThrownBy(() -> algorithm.ciphers().apply(Secret.copyOf(new byte[16])))
                .isInstanceOf(Problem.class)
                .hasMessage("the traffic key has 16 bytes instead of 32");
    }

    @Test
    void hmacAllocatesNothingPerFrame() {
        FrameCipher cipher = new HmacCipher(Secret.copyOf(key));
        byte[] wire = seal(cipher, 0);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int frames = 50_000;
        int opened = 0;

        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < frames; i++) {
            cipher.seal(nonce, plain, HEADER, 0, wire, HEADER);
            opened += cipher.open(nonce, wire, HEADER, 0, out, 0) ? 1 : 0;
        }
        long allocated = threads.getCurrentThreadAllocatedBytes() - before;

        assertThat(opened).isEqualTo(frames);
        // The smallest object takes 16 bytes; what is left below that is the JVM's one-off linking.
        assertThat(allocated / frames).isLessThan(8);
    }

    private FrameCipher cipher(FrameAlgorithm algorithm) {
        return algorithm.ciphers().apply(Secret.copyOf(key));
    }

    private byte[] seal(FrameCipher cipher, int bodyLength) {
        byte[] wire = Arrays.copyOf(plain, HEADER + bodyLength + TAG_LENGTH);
        cipher.seal(nonce, plain, HEADER, bodyLength, wire, HEADER);
        return wire;
    }
}
