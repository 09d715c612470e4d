package org.cep.appliance.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.Secret;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.envelope.FrameSequence;
import org.cep.core.envelope.Sealer;
import org.cep.core.envelope.SealingKey;
import org.cep.core.frame.Frame;
import org.cep.core.frame.Packets;
import org.cep.core.rig.Frames;
import org.cep.core.wire.Bytes;
import org.cep.host.capture.PcapWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs config/cep.lua in tshark, on what the real sealer makes. */
class WiresharkTest {
    private static final long SOURCE = 0x0200_0000_0001L;
    private static final String PRP = "0001a08e88fb";
    private static final String GOOSE = Packets.goose(7, false, "IED/LLN0$GO$trip");
    private static final String SV = Packets.sv(0x4000, false, "MU01");
    private static final String UDP = Packets.ipv4(17, Packets.udp(5000, 5001, "c0ffee"));

    @TempDir
    Path folder;

    /** Which envelope a test wants. */
    private enum Wrapping {
        READABLE_IF_IT_FITS,
        WRAPPED,
        TWIN
    }

    private final List<byte[]> frames = new ArrayList<>();
    private long counter;
    private boolean sharedTags;

    @Test
    void wrappedEnvelopeShowsItsHeaderAndAnyPlainContent() throws Exception {
        add(seal("HMAC-SHA256", Wrapping.WRAPPED, Frames.PRIORITY_4 + GOOSE));
        add(seal("AES-256-GMAC", Wrapping.TWIN, SV));
        add(seal("AES-256-GCM", Wrapping.WRAPPED, GOOSE));
        add(Frames.withTrailer(
                seal("HMAC-SHA256", Wrapping.WRAPPED, "81000005" + UDP).getFirst(), "0000" + PRP));

        assertThat(
                        dissect(
                                "cep.form cep.twin cep.key_id cep.counter cep.content goose.gocbRef sv.svID udp.dstport cep.padding cep.prp _ws.lua.error"))
                .containsExactly(
                        "2|0|0x0badcafe|0|plain|IED/LLN0$GO$trip|||||",
                        "2|1|0x0badcafe|1|plain||MU01||||",
                        "2|0|0x0badcafe|2|encrypted or unknown||||||",
                        "1|0|0x0badcafe|3|plain|||5001|0000|" + PRP + "|");
    }

    @Test
    void readableEnvelopeIsShownBesideTheDecodedFrame() throws Exception {
        add(seal("HMAC-SHA256", Wrapping.READABLE_IF_IT_FITS, GOOSE));
        add(Frames.withTrailer(
                seal("AES-256-GMAC", Wrapping.READABLE_IF_IT_FITS, "81008005" + SV + "0000")
                        .getFirst(),
                PRP));
        add(Frames.of(Frames.MULTICAST, SOURCE, GOOSE + "88b5a08e88fb"));

        assertThat(
                        dissect(
                                "cep.form cep.counter cep.length cep.vlan.priority cep.vlan.id cep.prp goose.gocbRef sv.svID _ws.lua.error"))
                .containsExactly(
                        "3|0|0||||IED/LLN0$GO$trip||", "4|1|6|4|5|" + PRP + "||MU01|", "||||||IED/LLN0$GO$trip||");
    }

    @Test
    void sealedPrpTrailerIsShownBesideTheOneThatEndsTheFrame() throws Exception {
        byte[] frame = Frames.withPrpTrailer(Frames.of(Frames.MULTICAST, SOURCE, "81008005" + SV), 513, 0xB);
        add(seal("HMAC-SHA256", Wrapping.READABLE_IF_IT_FITS, HexFormat.of().formatHex(frame, 12, frame.length)));

        assertThat(dissect("cep.form cep.prp_lan cep.prp_sequence cep.vlan.id sv.svID _ws.lua.error"))
                .containsExactly("4|2|513|5|MU01|");
    }

    @Test
    void stampAndSubscriberTagsAreShown() throws Exception {
        counter = 1L << 40;
        add(seal("AES-256-GCM", Wrapping.WRAPPED, GOOSE));
        sharedTags = true;
        add(seal("HMAC-SHA256", Wrapping.READABLE_IF_IT_FITS, GOOSE));

        assertThat(
                        dissect(
                                "cep.form cep.counter cep.stamp cep.shared_tags cep.tag_count cep.subscriber_tag _ws.lua.error"))
                .map(line -> line.replaceAll("([|,]\\p{XDigit}{3})\\p{XDigit}{13}", "$1"))
                .containsExactly("2|1099511627776|5000000000|0|2|001,21f|", "3|1099511627777|5000000000|1|2|001,01f|");
    }

    @Test
    void anotherWireVersionIsNamedAndNotDecoded() throws Exception {
        String old = "88b5 01 03 00 00000001 0000000000000001 0000" + "00".repeat(16);
        add(Frames.of(Frames.MULTICAST, SOURCE, old));
        add(Frames.of(Frames.MULTICAST, SOURCE, GOOSE + old));

        assertThat(dissect("cep.version cep.other_version cep.invalid cep.key_id _ws.lua.error _ws.col.Info"))
                .hasSize(2)
                .allMatch(line -> line.startsWith("1|1||||") && line.contains("CEP envelope of wire version 1"));
    }

    @Test
    void piecesAreJoinedInAnyOrderAndTheSignatureIsSetApart() throws Exception {
        List<byte[]> pieces = seal("ML-DSA-65", Wrapping.WRAPPED, Frames.PRIORITY_4 + GOOSE);
        add(List.of(pieces.get(2), pieces.get(0), Frames.flipped(pieces.get(0), 8 * 100), pieces.get(1)));

        assertThat(dissect(
                        "cep.piece cep.last_piece cep.joined_in cep.piece_in cep.conflict cep.signature_algorithm goose.gocbRef _ws.lua.error",
                        "-2"))
                .containsExactly("2|2|4|||||", "0|2|4|||||", "0|2|4||1|||", "1|2||2,4,1||ML-DSA-65|IED/LLN0$GO$trip|");
    }

    @Test
    void shortAndDamagedFramesAreFlaggedWithoutLuaErrors() throws Exception {
        byte[] wrapped = seal("HMAC-SHA256", Wrapping.WRAPPED, GOOSE).getFirst();
        byte[] readable = seal("HMAC-SHA256", Wrapping.READABLE_IF_IT_FITS, Frames.PRIORITY_4 + GOOSE)
                .getFirst();
        IntStream.range(Frame.HEADER + 1, wrapped.length).forEach(length -> add(Arrays.copyOf(wrapped, length)));
        int cut = frames.size();
        add(Frames.flipped(wrapped, 8 * 15 + 2));
        for (byte[] frame : List.of(wrapped, readable)) {
            IntStream.range(8 * Frame.HEADER, 8 * frame.length).forEach(bit -> add(Frames.flipped(frame, bit)));
            IntStream.range(Frame.HEADER, frame.length).forEach(length -> add(Arrays.copyOf(frame, length)));
        }

        List<String> lines = dissect("cep.short cep.invalid _ws.lua.error");

        assertThat(lines.subList(0, cut)).containsOnly("1||");
        assertThat(lines.subList(cut, cut + 1)).containsOnly("|1|");
        assertThat(lines).hasSameSizeAs(frames).allMatch(line -> line.endsWith("|"));
    }

    private void add(byte[] frame) {
        frames.add(frame);
    }

    private void add(List<byte[]> more) {
        frames.addAll(more);
    }

    private List<byte[]> seal(String name, Wrapping wrapping, String rest) {
        FrameAlgorithm algorithm = Algorithms.standard().frame(name).orElseThrow();
        Secret secret = Secret.copyOf(new byte[FrameAlgorithm.KEY_LENGTH]);
        // No frame stays readable under an algorithm that signs.
        SignatureScheme signs = wrapping == Wrapping.READABLE_IF_IT_FITS
                ? null
                : Algorithms.standard().signatures().getFirst();
        var wrapped =
                new FrameAlgorithm(name, algorithm.encrypts(), algorithm.frameLimit(), algorithm.ciphers(), signs);
        SealingKey key = new SealingKey(0x0bad_cafe, wrapped, secret, secret, null, new FrameSequence(0));
        Frame frame = Packets.view(Frames.of(Frames.MULTICAST, SOURCE, rest));
        Bytes signature = algorithm.signature() == null
                ? Sealer.UNSIGNED
                : Bytes.of(algorithm
                        .signature()
                        .signingKey(secret)
                        .sign(Sealer.toBeSigned(frame, key.id(), counter), new SecureRandom()));
        List<byte[]> sent = new ArrayList<>();
        new Sealer((bytes, length) -> sent.add(Arrays.copyOf(bytes, length)))
                .seal(
                        frame,
                        key.sealFor(
                                List.of(new SealingKey.Subscriber(1, 1), new SealingKey.Subscriber(2, 0x21f)),
                                sharedTags),
                        counter++,
                        5_000_000_000_000_000L,
                        signature,
                        wrapping == Wrapping.TWIN,
                        true,
                        1500);
        return sent;
    }

    private List<String> dissect(String fields, String... options) throws Exception {
        Path capture = folder.resolve("bus.pcap");
        try (PcapWriter writer = PcapWriter.create(capture)) {
            for (byte[] frame : frames) {
                writer.write(0, frame, frame.length);
            }
        }
        Path script = Stream.of("config/cep.lua", "../config/cep.lua")
                .map(Path::of)
                .filter(Files::exists)
                .findFirst()
                .orElseThrow();
        List<String> command = new ArrayList<>(List.of(
                "tshark", "-n", "-Xlua_script:" + script, "-r", capture.toString(), "-Tfields", "-Eseparator=|"));
        command.addAll(List.of(options));
        Stream.of(fields.split(" ")).forEach(field -> command.add("-e" + field));
        Path errors = folder.resolve("errors");
        Process tshark =
                new ProcessBuilder(command).redirectError(errors.toFile()).start();
        // Wireshark 4.2 changed how it prints Booleans.
        List<String> lines = tshark.inputReader()
                .lines()
                .map(line -> line.replace("True", "1").replace("False", "0"))
                .toList();
        assertThat(tshark.waitFor()).as(Files.readString(errors)).isZero();
        assertThat(Files.readString(errors)).doesNotContainIgnoringCase("lua");
        return lines;
    }
}
