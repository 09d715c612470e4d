package org.cep.core.crypto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.cep.core.crypto.Vectors.flipped;
import static org.cep.core.crypto.Vectors.hex;
import static org.cep.core.crypto.Vectors.replaying;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bouncycastle.crypto.hpke.HPKE;
import org.bouncycastle.crypto.hpke.HPKEContext;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Problem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class HpkeTest {
    private static final byte[] INFO = {1, 2};
    private static final byte[] AAD = {3};
    private static final byte[] TEXT = {4, 5, 6};

    private final SecureRandom random = new SecureRandom();
    private final Hpke hpke = Hpke.with(MlKem.ML_KEM_768);
    private final Kem.PrivateKey key = hpke.kem().generate(random);
    private final Hpke.Sender sender = hpke.sender(key.publicKey(), INFO, random);

    @Test
    void passesEveryVectorOfTheRfcInAllFourModes() throws IOException {
        assertThat(run("hpke-rfc9180-x25519.json", List.of(new X25519Kem()), "ikmR"))
                .isEqualTo(32);
    }

    @Test
    void passesThePostQuantumVectorsThatUseHkdf() throws IOException {
        // An ML-KEM or X-Wing private key is the seed that generation draws.
        assertThat(run("hpke-pq-draft04.json", Algorithms.standard().kems(), "skRm"))
                .isEqualTo(4);
    }

    @Test
    void theSequenceNumberCarriesIntoTheNextByteAsBouncyCastlesDoes() throws Exception {
        HPKE theirs = new HPKE(HPKE.mode_base, HPKE.kem_ML_KEM_768, HPKE.kdf_HKDF_SHA384, HPKE.aead_CHACHA20_POLY1305);
        var pair = theirs.generatePrivateKey();
        Hpke.Sender ours = hpke.sender(theirs.serializePublicKey(pair.getPublic()), INFO, random);
        HPKEContext context = theirs.setupBaseR(ours.enc(), pair, INFO);
        for (int message = 0; message < 300; message++) {
            assertThat(context.open(AAD, ours.seal(AAD, TEXT))).isEqualTo(TEXT);
        }
    }

    @ParameterizedTest
    @MethodSource("org.cep.core.crypto.KemTest#all")
    void everyKemOpensOnlyWithTheSendersPsk(Kem kem) {
        Hpke suite = Hpke.with(kem);
        Kem.PrivateKey own = kem.generate(random);
        Psk psk = Psk.of(Secret.random(32, random));
        Hpke.Sender keyed = suite.sender(own.publicKey(), INFO, psk, random);
        byte[] sealed = keyed.seal(AAD, TEXT);
        assertRefused(suite.receiver(own, keyed.enc(), INFO), AAD, sealed);
        assertRefused(
                suite.receiver(own, keyed.enc(), INFO, new Psk(Secret.random(32, random), psk.id())), AAD, sealed);
        assertThat(suite.receiver(own, keyed.enc(), INFO, psk).open(AAD, sealed))
                .isEqualTo(TEXT);
        Hpke.Sender plain = suite.sender(own.publicKey(), INFO, random);
        assertThat(suite.receiver(own, plain.enc(), INFO).open(AAD, plain.seal(AAD, TEXT)))
                .isEqualTo(TEXT);
    }

    @Test
    void aPskIsAValueThatIsNeverShortAndNeverPrints() {
        byte[] bytes = Vectors.bytes(new Random(1), 32);
        Psk psk = Psk.of(Secret.copyOf(bytes));
        assertThat(psk)
                .isEqualTo(Psk.of(Secret.copyOf(bytes)))
                .isNotEqualTo(new Psk(Secret.random(32, random), psk.id()));
        assertThat(psk.toString()).doesNotContain(HexFormat.of().formatHex(bytes, 0, 4));
        assertThatThrownBy(() -> Psk.of(Secret.random(31, random))).hasMessageContaining("needs 32 bytes");
    }

    @Test
    void onlyX25519AuthenticatesItsSender() {
        assertThatThrownBy(() -> hpke.authSender(key.publicKey(), INFO, null, key, random))
                .hasMessage("ML-KEM-768 has no authenticated mode");
    }

    @Test
    void onlyTheNextGenuineMessageOpens() {
        Hpke.Receiver receiver = hpke.receiver(key, sender.enc(), INFO);
        byte[] first = sender.seal(AAD, TEXT);
        byte[] second = sender.seal(AAD, new byte[0]);

        for (int at = 0; at < first.length; at++) {
            assertRefused(receiver, AAD, flipped(first, at));
            assertRefused(receiver, AAD, Arrays.copyOf(first, at));
        }
        assertRefused(receiver, INFO, first);
        assertRefused(receiver, AAD, second);
        assertThat(receiver.open(AAD, first)).isEqualTo(TEXT);
        assertRefused(receiver, AAD, first);
        assertThat(receiver.open(AAD, second)).isEmpty();
    }

    @Test
    void anotherKeyEncOrInfoOpensNothing() {
        byte[] sealed = sender.seal(AAD, TEXT);

        assertRefused(hpke.receiver(hpke.kem().generate(random), sender.enc(), INFO), AAD, sealed);
        assertRefused(hpke.receiver(key, flipped(sender.enc(), 9), INFO), AAD, sealed);
        assertRefused(hpke.receiver(key, sender.enc(), AAD), AAD, sealed);
    }

    @Test
    void exportsUpToTheLimitOfTheKdf() {
        assertThat(sender.export(INFO, 0).reveal()).isEmpty();
        assertThat(sender.export(INFO, 255 * 48).reveal()).hasSize(255 * 48);
        assertThatThrownBy(() -> sender.export(INFO, 255 * 48 + 1)).hasMessageContaining("0 to 12240 bytes");
    }

    @Test
    void exportOnlyContextDoesNotSeal() {
        Hpke.Sender exporter =
                new Hpke(hpke.kem(), Kdf.HKDF_SHA256, Aead.EXPORT_ONLY).sender(key.publicKey(), INFO, random);

        assertThatThrownBy(() -> exporter.seal(AAD, TEXT)).hasMessageContaining("export-only");
    }

    private static void assertRefused(Hpke.Receiver receiver, byte[] aad, byte[] sealed) {
        assertThatThrownBy(() -> receiver.open(aad, sealed)).isInstanceOf(Problem.class);
    }

    /** Checks each vector whose suite we have, and returns how many there were. */
    private static int run(String file, List<Kem> kems, String keyField) throws IOException {
        Map<Integer, Kem> kemsById = kems.stream().collect(Collectors.toMap(Kem::id, kem -> kem));
        Map<Integer, Kdf> kdfs = Stream.of(Kdf.values()).collect(Collectors.toMap(kdf -> kdf.id, kdf -> kdf));
        Map<Integer, Aead> aeads = Stream.of(Aead.values()).collect(Collectors.toMap(aead -> aead.id, aead -> aead));
        int ran = 0;
        for (JsonNode vector : Vectors.read(file)) {
            Kem kem = kemsById.get(vector.get("kem_id").asInt());
            Kdf kdf = kdfs.get(vector.get("kdf_id").asInt());
            if (kem != null && kdf != null) {
                check(new Hpke(kem, kdf, aeads.get(vector.get("aead_id").asInt())), vector, keyField);
                ran++;
            }
        }
        return ran;
    }

    private static void check(Hpke suite, JsonNode vector, String keyField) {
        Kem.PrivateKey key = suite.kem().generate(replaying(hex(vector, keyField)));
        byte[] info = hex(vector, "info");
        int mode = vector.get("mode").asInt();
        Psk psk = mode % 2 == 0 ? null : new Psk(Secret.copyOf(hex(vector, "psk")), Bytes.of(hex(vector, "psk_id")));
        SecureRandom ephemeral = replaying(hex(vector, "ikmE"));
        Hpke.Sender sender;
        Hpke.Receiver receiver;
        if (mode < 2) {
            sender = suite.sender(hex(vector, "pkRm"), info, psk, ephemeral);
            receiver = suite.receiver(key, hex(vector, "enc"), info, psk);
        } else {
            Kem.PrivateKey own = suite.kem().generate(replaying(hex(vector, "ikmS")));
            sender = suite.authSender(hex(vector, "pkRm"), info, psk, own, ephemeral);
            receiver = suite.authReceiver(key, hex(vector, "enc"), info, psk, hex(vector, "pkSm"));
        }

        assertThat(key.publicKey()).isEqualTo(hex(vector, "pkRm"));
        assertThat(sender.enc()).isEqualTo(hex(vector, "enc"));
        assertThat(vector.get("encryptions")).hasSize(suite.aead() == Aead.EXPORT_ONLY ? 0 : 10);
        for (JsonNode message : vector.get("encryptions")) {
            assertThat(sender.seal(hex(message, "aad"), hex(message, "pt"))).isEqualTo(hex(message, "ct"));
            assertThat(receiver.open(hex(message, "aad"), hex(message, "ct"))).isEqualTo(hex(message, "pt"));
        }
        assertThat(vector.get("exports")).isNotEmpty();
        for (JsonNode export : vector.get("exports")) {
            byte[] context = hex(export, "exporter_context");
            int length = export.get("L").asInt();
            assertThat(sender.export(context, length).reveal())
                    .isEqualTo(receiver.export(context, length).reveal())
                    .isEqualTo(hex(export, "exported_value"));
        }
    }
}
