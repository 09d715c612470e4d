package org.cep.core.crypto;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ErasureTest {
    private static final byte[] EMPTY = {};
    private static final List<FrameAlgorithm> FRAMES = Algorithms.standard().frames();

    private final SecureRandom random = new SecureRandom();

    @Test
    void erasedCiphersHoldTheirKeysInNoForm(@TempDir Path folder) throws IOException {
        int count = FRAMES.size();
        List<FrameCipher> ciphers = new ArrayList<>();
        for (int seed = 0; seed < 2 * count; seed++) {
            Secret key = Secret.taking(key(seed));
            ciphers.add(FRAMES.get(seed % count).ciphers().apply(key));
            key.erase();
            seal(ciphers.getLast());
        }
        ciphers.subList(count, 2 * count).forEach(FrameCipher::erase);

        Path dump = folder.resolve("live.hprof");
        try {
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(dump.toString(), true);
        } finally {
            Reference.reachabilityFence(ciphers);
        }
        String heap = Files.readString(dump, ISO_8859_1);

        assertThat(IntStream.range(0, 2 * count).filter(seed -> forms(key(seed)).anyMatch(heap::contains)))
                .isEqualTo(IntStream.range(0, count).boxed().toList());
    }

    @Test
    void anErasedCipherRefusesToWork() {
        for (FrameAlgorithm algorithm : FRAMES) {
            FrameCipher cipher = algorithm.ciphers().apply(Secret.taking(key(-1)));
            byte[] tag = seal(cipher);
            cipher.erase();
            cipher.erase();

            assertErased(() -> seal(cipher));
            assertErased(() -> cipher.open(new byte[FrameCipher.NONCE_LENGTH], tag, 0, 0, EMPTY, 0));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ML-KEM-768", "X-Wing"})
    void erasingAnHpkeEndOrItsKeySparesWhatWasExported(String name) {
        Hpke suite = Hpke.with(Algorithms.standard().kem(name).orElseThrow());
        Kem.PrivateKey key = suite.kem().generate(random);
        Hpke.Sender sender = suite.sender(key.publicKey(), EMPTY, random);
        Hpke.Receiver receiver = suite.receiver(key, sender.enc(), EMPTY);
        Secret exported = sender.export(EMPTY, 32);
        key.erase();
        sender.erase();

        assertThat(receiver.export(EMPTY, 32).reveal()).isEqualTo(exported.reveal());
        receiver.erase();
        assertErased(() -> key.decapsulate(sender.enc()));
        assertErased(() -> sender.seal(EMPTY, EMPTY));
        assertErased(() -> receiver.export(EMPTY, 32));
    }

    @Test
    void theKeyScheduleErasesTheSharedSecretAndSparesTheSiteKey() {
        Secret shared = Secret.taking(key(-1));
        Psk psk = Psk.of(Secret.taking(key(-2)));

        new HpkeContext(Hpke.with(MlKem.ML_KEM_768), shared, EMPTY, psk, false).erase();

        assertThat(shared.reveal()).containsOnly(0);
        assertThat(psk.key().reveal()).isEqualTo(key(-2));
    }

    @Test
    void anErasedSigningKeyRefusesToSign() {
        for (SignatureScheme scheme : List.of(MlDsa.ML_DSA_44, JdkMlDsa.inPlaceOf(MlDsa.ML_DSA_44))) {
            SignatureScheme.SigningKey key = scheme.signingKey(Secret.taking(key(-1)));
            key.erase();
            key.erase();

            assertErased(() -> key.sign(EMPTY, random));
        }
    }

    private static void assertErased(ThrowingCallable use) {
        assertThatThrownBy(use).isInstanceOf(IllegalStateException.class).hasMessage("the key has been erased");
    }

    private static byte[] seal(FrameCipher cipher) {
        byte[] tag = new byte[FrameCipher.TAG_LENGTH];
        cipher.seal(new byte[FrameCipher.NONCE_LENGTH], EMPTY, 0, 0, tag, 0);
        return tag;
    }

    /** Made anew for each use, so that the test itself holds no copy. */
    private static byte[] key(int seed) {
        byte[] key = new byte[FrameAlgorithm.KEY_LENGTH];
        new Random(61850 + seed).nextBytes(key);
        return key;
    }

    /** As bytes or AES's first round keys, as ChaCha20's little-endian words, and in HMAC's two pads. */
    private static Stream<String> forms(byte[] key) {
        return Stream.<IntUnaryOperator>of(at -> key[at], at -> key[at ^ 3], at -> key[at] ^ 0x36, at -> key[at] ^ 0x5c)
                .map(form -> IntStream.range(0, key.length)
                        .map(at -> form.applyAsInt(at) & 0xFF)
                        .toArray())
                .map(codes -> new String(codes, 0, codes.length));
    }
}
