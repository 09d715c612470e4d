package org.cep.host.capture;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.cep.core.SharedData;
import org.cep.core.wire.Problem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CaptureReaderTest {
    private static final HexFormat HEX = HexFormat.of();
    private static final String FRAME = "010ccd010001" + "020000000001" + "88b8" + "0102030405";

    @ParameterizedTest
    @CsvSource({
        "goose-linux-sll.pcapng, 320",
        "goose-vlan0.pcap, 79",
        "hsr-supervision-vlan.pcap, 50",
        "mms.pcap, 22",
        "ntp.pcap, 2",
        "prp-ptp.pcap, 114",
        "ptp-v2.1.pcap, 38",
        "rstp.pcap, 30",
        "sv-9-2le-4800.pcap, 10161"
    })
    void readsAsManyFramesAsWireshark(String name, int count) throws IOException {
        assertThat(drain(CaptureReader.open(SharedData.file("captures/" + name))))
                .hasSize(count);
    }

    @ParameterizedTest
    @CsvSource({"true, a1b2c3d4, 7000", "false, a1b2c3d4, 7000", "true, a1b23c4d, 7", "false, a1b23c4d, 7"})
    void readsPcapInEitherOrderAndResolution(boolean big, String magic, long nanos) throws IOException {
        CapturedFrame frame =
                read(pcap(big ? BIG_ENDIAN : LITTLE_ENDIAN, magic, 1, FRAME, 0)).getFirst();
        assertThat(HEX.formatHex(frame.bytes())).isEqualTo(FRAME);
        assertThat(frame.epochNanos()).isEqualTo(3_000_000_000_000_000_000L + nanos);
        assertThat(frame.destinationGuessed()).isFalse();
    }

    @Test
    void eachSectionHasItsOwnOrderAndInterfaces() throws IOException {
        List<CapturedFrame> frames = read(pcapng());
        assertThat(frames).extracting(CapturedFrame::number).containsExactly(1L, 2L, 3L);
        assertThat(frames).extracting(frame -> HEX.formatHex(frame.bytes())).containsOnly(FRAME);
        assertThat(frames).extracting(CapturedFrame::epochNanos).containsExactly(1536_000L, 1_500_000_000L, 0L);
    }

    @Test
    void declaredChecksumIsLeftOut() throws IOException {
        byte[] pcap = pcap(BIG_ENDIAN, "a1b2c3d4", 0x24000001, FRAME + "deadbeef", 0);
        byte[] pcapng =
                join(section(BIG_ENDIAN), source(BIG_ENDIAN, 1, 13, 4), packet(BIG_ENDIAN, 0, FRAME + "deadbeef"));
        assertThat(read(pcap).getFirst().bytes()).isEqualTo(HEX.parseHex(FRAME));
        assertThat(read(pcapng).getFirst().bytes()).isEqualTo(HEX.parseHex(FRAME));
    }

    @ParameterizedTest
    @CsvSource({
        "113, 0002000100060200000000010000 8100 800088b801, 010ccd010000 020000000001 8100 800088b801",
        "113, 0001000100060200000000010000 88b8 01,         ffffffffffff 020000000001 88b8 01",
        "113, 0002000100060200000000010000 0004 424203,     0180c2000000 020000000001 0003 424203",
        "113, 0000fffe00000000000000000000 0800 45,         ffffffffffff 000000000000 0800 45",
        "276, 88ba 000000000002000102060200000000010000 01, 010ccd040000 020000000001 88ba 01"
    })
    void cookedHeaderBecomesEthernet(int linkType, String cooked, String ethernet) throws IOException {
        CapturedFrame frame = read(pcap(LITTLE_ENDIAN, "a1b2c3d4", linkType, cooked.replace(" ", ""), 0))
                .getFirst();
        assertThat(HEX.formatHex(frame.bytes())).isEqualTo(ethernet.replace(" ", ""));
        assertThat(frame.destinationGuessed()).isTrue();
    }

    @Test
    void unusableFileIsRefusedWithTheCause() {
        byte[] good = pcap(BIG_ENDIAN, "a1b2c3d4", 1, FRAME, 0);
        refused(new byte[0], "empty");
        refused(HEX.parseHex("1f8b0800"), "gunzip");
        refused("No.,Time,Source".getBytes(StandardCharsets.UTF_8), "not a pcap or pcapng file");
        refused(Arrays.copyOf(good, good.length + 3), "cut short at byte 62, after 1 whole frames");
        refused(pcap(BIG_ENDIAN, "a1b2c3d4", 1, FRAME, 81), "frame 1 was snapped to 19 of its 100 bytes");
        refused(pcap(BIG_ENDIAN, "a1b2c3d4", 105, FRAME, 0), "link type 105");
        refused(pcap(BIG_ENDIAN, "a1b2c3d4", 276, FRAME, 0), "shorter than its Linux cooked header");
        refused(ByteBuffer.wrap(good).putInt(32, -1).array(), "claims 4294967295 bytes");
        refused(join(section(BIG_ENDIAN), packet(BIG_ENDIAN, 0, FRAME)), "interface 0, which is undeclared");
    }

    @Test
    void anyDamageEndsInFramesOrAProblem() throws IOException {
        Random random = new Random(1);
        int refusals = 0;
        for (int round = 0; round < 5000; round++) {
            byte[] file = round % 2 == 0 ? pcapng() : pcap(LITTLE_ENDIAN, "a1b2c3d4", 113, FRAME, 0);
            file[random.nextInt(file.length)] = (byte) random.nextInt();
            try {
                assertThat(read(Arrays.copyOf(file, file.length - random.nextInt(2) * random.nextInt(file.length))))
                        .hasSizeLessThanOrEqualTo(3);
            } catch (Problem e) {
                assertThat(e).hasMessageStartingWith("sample: ");
                refusals++;
            }
        }
        assertThat(refusals).isBetween(1000, 4999);
    }

    @Test
    void writtenFileReadsBack(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("out.pcap");
        try (PcapWriter writer = PcapWriter.create(file)) {
            writer.write(1_700_000_000_123_456_789L, HEX.parseHex(FRAME + "ffff"), FRAME.length() / 2);
        }
        assertThat(drain(CaptureReader.open(file))).singleElement().satisfies(frame -> {
            assertThat(frame.bytes()).isEqualTo(HEX.parseHex(FRAME));
            assertThat(frame.epochNanos()).isEqualTo(1_700_000_000_123_456_789L);
        });
    }

    private static void refused(byte[] file, String cause) {
        assertThatThrownBy(() -> read(file)).isInstanceOf(Problem.class).hasMessageContainingAll("sample: ", cause);
    }

    private static List<CapturedFrame> read(byte[] file) throws IOException {
        return drain(CaptureReader.open("sample", new ByteArrayInputStream(file)));
    }

    private static List<CapturedFrame> drain(CaptureReader reader) throws IOException {
        try (reader) {
            List<CapturedFrame> frames = new ArrayList<>();
            for (CapturedFrame frame = reader.next(); frame != null; frame = reader.next()) {
                frames.add(frame);
            }
            return frames;
        }
    }

    private static byte[] pcap(ByteOrder order, String magic, int linkType, String frame, int snapped) {
        byte[] data = HEX.parseHex(frame);
        ByteBuffer file = ByteBuffer.allocate(40 + data.length).order(order);
        file.putInt(HexFormat.fromHexDigits(magic))
                .putChar((char) 2)
                .putChar((char) 4)
                .putLong(0);
        file.putInt(65535).putInt(linkType).putInt((int) 3_000_000_000L).putInt(7);
        return file.putInt(data.length).putInt(data.length + snapped).put(data).array();
    }

    /** Two sections, with an unused radio interface, a block of an unknown type, binary time and a simple packet. */
    private static byte[] pcapng() {
        return join(
                section(LITTLE_ENDIAN),
                source(LITTLE_ENDIAN, 105, 9, 9),
                source(LITTLE_ENDIAN, 1, 2, 'x'),
                block(LITTLE_ENDIAN, 0xBAD, body -> body.putLong(1)),
                packet(LITTLE_ENDIAN, 1, FRAME),
                section(BIG_ENDIAN),
                source(BIG_ENDIAN, 1, 9, 0x80 | 10),
                packet(BIG_ENDIAN, 0, FRAME),
                block(BIG_ENDIAN, 3, body -> body.putInt(FRAME.length() / 2).put(HEX.parseHex(FRAME))));
    }

    private static byte[] section(ByteOrder order) {
        return block(
                order,
                0x0A0D0D0A,
                body -> body.putInt(0x1A2B3C4D)
                        .putChar((char) 1)
                        .putChar((char) 0)
                        .putLong(-1));
    }

    private static byte[] source(ByteOrder order, int linkType, int option, int value) {
        return block(order, 1, body -> {
            body.putChar((char) linkType).putChar((char) 0).putInt(0);
            body.putChar((char) option).putChar((char) 1).put((byte) value);
        });
    }

    private static byte[] packet(ByteOrder order, int source, String frame) {
        byte[] data = HEX.parseHex(frame);
        return block(
                order,
                6,
                body -> body.putInt(source)
                        .putInt(0)
                        .putInt(1536)
                        .putInt(data.length)
                        .putInt(data.length)
                        .put(data));
    }

    private static byte[] block(ByteOrder order, int type, Consumer<ByteBuffer> body) {
        ByteBuffer block = ByteBuffer.allocate(256).order(order).putInt(type).putInt(0);
        body.accept(block);
        int total = (block.position() + 7) & ~3;
        return Arrays.copyOf(block.putInt(4, total).putInt(total - 4, total).array(), total);
    }

    private static byte[] join(byte[]... parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        Stream.of(parts).forEach(all::writeBytes);
        return all.toByteArray();
    }
}
