package org.cep.core.datapath;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cep.core.bypass.Preset;
import org.cep.core.bypass.Rules;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Passed;
import org.cep.core.envelope.TrafficClass;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.frame.Packets;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.Rig;
import org.cep.core.wire.BigEndian;
import org.cep.core.wire.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the device sent is what its peer gets. */
class CarriageTest {
    private static final List<String> TAGS =
            List.of("", Frames.PRIORITY_4, "88a80005", "88a8000581000006", "892f00400001", "81000005892f00400001");

    private final Rig rig = new Rig();
    private final Cep sender = rig.enrol("sender");
    private final Cep receiver = rig.enrol("receiver");

    static List<FrameAlgorithm> algorithms() {
        return Algorithms.standard().frames();
    }

    static Stream<FrameAlgorithm> unsigned() {
        return algorithms().stream().filter(algorithm -> algorithm.signature() == null);
    }

    @ParameterizedTest
    @MethodSource("algorithms")
    void everySizeAndTagFormArrivesUnchanged(FrameAlgorithm algorithm) {
        start(algorithm.name());
        int[] lengths = algorithm.signature() != null
                ? new int[] {40, 1518}
                : IntStream.concat(
                                IntStream.range(32, 1530).filter(n -> n < 130 || n > 1440 || n % 37 == 0),
                                IntStream.of(4000, Frame.MAX_LENGTH))
                        .toArray();
        for (String tags : TAGS) {
            for (int length : lengths) {
                carry(Frames.of(receiver.address(), sender.address(), tags + "0800", length));
                carry(stream(tags, length, length % 3));
            }
        }
        assertThat(sender.count(Passed.SEALED))
                .isEqualTo(receiver.count(Passed.OPENED))
                .isEqualTo(2L * TAGS.size() * lengths.length);
    }

    @Test
    void runtsAndMalformedApdusAreCarriedAsTheyAre() {
        start("HMAC-SHA256");
        for (String rest : List.of(
                "0800",
                "8100",
                "810000",
                "88b8",
                "88b80001ffff00000000",
                "88b80001000000000000",
                "88b501",
                "81000001".repeat(12) + "88b8")) {
            carry(Frames.of(Frames.MULTICAST, sender.address(), rest));
        }
        assertThat(sender.fromDevice(new byte[13])).isEqualTo(Drop.MALFORMED);
    }

    @ParameterizedTest
    @MethodSource("unsigned")
    void gooseStaysReadableUnlessItIsEncrypted(FrameAlgorithm algorithm) {
        start(algorithm.name());
        byte[] goose = Frames.goose(sender);
        byte[] envelope = sender.seal(goose);

        assertThat(envelope).startsWith(Arrays.copyOf(goose, algorithm.encrypts() ? 16 : goose.length));
        assertThat(Packets.view(envelope).etherType())
                .isEqualTo(algorithm.encrypts() ? EtherType.ENVELOPE : EtherType.GOOSE);
        assertThat(new String(envelope, ISO_8859_1).contains("LLN0")).isEqualTo(!algorithm.encrypts());
        assertThat(envelope.length - goose.length).isEqualTo(44 + 8);
    }

    @ParameterizedTest
    @ValueSource(strings = {"HMAC-SHA256", "AES-256-GCM", "ML-DSA-44"})
    void streamKeepsItsTagWhateverSwitchesDo(String algorithm) {
        start(algorithm);
        byte[] tagged = Frames.goose(sender);
        byte[] untagged = Frames.withoutTag(tagged);

        assertThat(through(tagged, Frames::withoutTag)).containsExactly(tagged);
        assertThat(through(tagged, envelope -> Frames.withTag(Frames.withoutTag(envelope), "81000123")))
                .containsExactly(tagged);
        assertThat(through(tagged, envelope -> Frames.withTag(envelope, "88a80007")))
                .containsExactly(tagged);
        assertThat(through(untagged, envelope -> Frames.withTag(envelope, "81000123")))
                .containsExactly(untagged);
    }

    @ParameterizedTest
    @ValueSource(strings = {"HMAC-SHA256", "AES-256-GCM", "ML-DSA-44"})
    void otherTrafficTakesTheTagThatItArrivedWith(String algorithm) {
        start(algorithm);
        byte[] untagged = Frames.unicast(sender, receiver, 1514);
        byte[] tagged = Frames.withTag(untagged, "81000123");

        assertThat(through(tagged, Frames::withoutTag)).containsExactly(untagged);
        assertThat(through(untagged, envelope -> Frames.withTag(envelope, "81000123")))
                .containsExactly(tagged);
    }

    @ParameterizedTest
    @ValueSource(strings = {"HMAC-SHA256", "ChaCha20-Poly1305", "ML-DSA-44"})
    void trailerAddedOnTheWayIsIgnoredAndTheDevicesOwnIsKept(String algorithm) {
        start(algorithm);
        byte[] own = Frames.withTrailer(Frames.goose(sender), "0001a04088fb");

        assertThat(through(own, envelope -> Frames.withTrailer(envelope, "00000777b06088fb")))
                .containsExactly(own);
    }

    @Test
    void oneEnvelopeServesEverySubscriberAndUnicastOnlyItsOwn() {
        Cep third = rig.enrol("third");
        start("AES-256-GCM");
        byte[] goose = Frames.goose(sender);
        byte[] envelope = sender.seal(goose);

        assertThat(receiver.receive(List.of(envelope))).containsExactly(goose);
        assertThat(third.receive(List.of(envelope))).containsExactly(goose);
        assertThat(third.fromBus(sender.seal(Frames.unicast(sender, receiver, 60))))
                .isEqualTo(Drop.NOT_SUBSCRIBED);
    }

    @Test
    void portThatRefusesAFrameIsCounted() {
        start("HMAC-SHA256");
        byte[] envelope = sender.seal(Frames.goose(sender));
        Stream.of(sender, receiver).forEach(cep -> cep.plug((_, _) -> false, (_, _) -> false));

        assertThat(sender.fromDevice(Frames.goose(sender))).isEqualTo(Drop.SEND_FAILED);
        assertThat(receiver.fromBus(envelope)).isEqualTo(Drop.SEND_FAILED);
    }

    @Test
    void hmacPathAllocatesNothingPerFrame() {
        start("HMAC-SHA256");
        sender.plug(
                (frame, length) ->
                        receiver.bridge().inbound().process(frame, length, rig.now(), rig.now()) != Drop.SEND_FAILED,
                (_, _) -> true);
        receiver.plug((_, _) -> true, (_, _) -> true);
        Stream.of(sender, receiver)
                .forEach(cep -> cep.bridge().snapshots().setRules(Rules.of(List.of(Preset.PTP.rule()))));
        byte[][] frames = {Frames.goose(sender), Frames.unicast(sender, receiver, 1514)};
        var thread = (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();

        // The JVM allocates a little while it links and compiles, so the best round counts.
        long least = Long.MAX_VALUE;
        for (int round = 0; round < 5; round++) {
            long before = thread.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 2000; i++) {
                sender.fromDevice(frames[i % 2]);
            }
            least = Math.min(least, thread.getCurrentThreadAllocatedBytes() - before);
        }
        assertThat(receiver.count(Passed.OPENED)).isEqualTo(10_000);
        assertThat(least).as("bytes for 2,000 frames").isLessThan(2000);
    }

    private void start(String algorithm) {
        sender.choices().algorithms(algorithm);
        rig.start();
    }

    private byte[] stream(String tags, int length, int trailer) {
        byte[] frame = Frames.of(Frames.MULTICAST, sender.address(), tags + "88ba4000", length);
        int header = Packets.view(frame).payloadOffset();
        BigEndian.put16(frame, header + 2, length - header - trailer);
        return frame;
    }

    private void carry(byte[] frame) {
        List<byte[]> envelopes = sender.send(frame);
        // Linux lets only an 802.1Q tag exceed the MTU.
        int longest = BigEndian.u16(frame, 12) == EtherType.VLAN ? 1518 : 1514;
        assertThat(envelopes).allMatch(envelope -> envelope.length <= longest);
        assertThat(envelopes.stream().map(Packets::view).map(TrafficClass::of))
                .containsOnly(TrafficClass.of(Packets.view(frame)));
        assertThat(receiver.receive(envelopes).stream().map(Bytes::of)).containsExactly(Bytes.of(frame));
    }

    private List<byte[]> through(byte[] frame, UnaryOperator<byte[]> network) {
        return receiver.receive(sender.send(frame).stream().map(network).toList());
    }
}
