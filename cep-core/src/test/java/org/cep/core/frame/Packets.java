package org.cep.core.frame;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.cep.core.SharedData;

/** Frames for tests, written in hexadecimal. Checksums are left at zero, as nothing here reads them. */
public final class Packets {
    public static final String UNICAST = "020000000002";
    public static final int SYN = 0x02;
    public static final int RST = 0x04;
    public static final int ACK = 0x10;

    private Packets() {}

    public static byte[] bytes(String hex) {
        return HexFormat.of().parseHex(hex.replace(" ", ""));
    }

    public static Frame view(byte[] frame) {
        return new Frame().wrap(frame, frame.length);
    }

    public static Frame frame(String rest) {
        return frame(UNICAST, rest);
    }

    /** From 02:00:00:00:00:01; {@code rest} starts with the first tag or the EtherType. */
    public static Frame frame(String destination, String rest) {
        return view(bytes(destination + "020000000001" + rest));
    }

    public static String zeros(int count) {
        return "00".repeat(count);
    }

    public static String ipv4(int protocol, String payload) {
        return ipv4(protocol, 0, "", payload);
    }

    /** From 192.0.2.1 to 198.51.100.2. */
    public static String ipv4(int protocol, int fragmentation, String options, String payload) {
        int header = 20 + size(options);
        return "0800 4%x00 %04x 0000 %04x 40%02x 0000 c0000201 c6336402 %s %s"
                .formatted(header / 4, header + size(payload), fragmentation, protocol, options, payload);
    }

    /** From 2001:db8::1 to fe80::2. */
    public static String ipv6(int next, String payload) {
        return "86dd 60000000 %04x %02x40 20010db8%s01 fe80%s02 %s"
                .formatted(size(payload), next, zeros(11), zeros(13), payload);
    }

    public static String tcp(int source, int destination, int flags) {
        return "%04x %04x %s 50%02x %s".formatted(source, destination, zeros(8), flags, zeros(6));
    }

    public static String udp(int source, int destination, String data) {
        return "%04x %04x %04x 0000 %s".formatted(source, destination, 8 + size(data), data);
    }

    public static String goose(int appId, boolean simulated, String gocbRef) {
        return stream("88b8", appId, simulated, ber("61", ber("80", ascii(gocbRef)) + "8101 0c"));
    }

    /** With every field up to the PDU's simulation flag, and that flag alone set or not. */
    public static String gooseOfEdition1(boolean simulated, String gocbRef) {
        return stream(
                "88b8",
                1,
                false,
                ber(
                        "61",
                        ber("80", ascii(gocbRef)) + "81010c 820144 830149 8408" + "87".repeat(8) + "850101 860100 8701"
                                + (simulated ? "ff" : "00") + "880101"));
    }

    /** R-GOOSE (session a1) or R-SV (a2), as far as any rule reads it. */
    public static String routed(String session) {
        return udp(50000, 102, "0140" + session + "17" + zeros(40));
    }

    public static String sv(int appId, boolean simulated, String svId) {
        return stream("88ba", appId, simulated, ber("60", "8001 01" + ber("a2", ber("30", ber("80", ascii(svId))))));
    }

    /** The frames of a little-endian pcap file among the shared captures. */
    public static List<byte[]> capture(String name) throws IOException {
        ByteBuffer file = ByteBuffer.wrap(Files.readAllBytes(SharedData.file("captures/" + name)))
                .order(ByteOrder.LITTLE_ENDIAN);
        assertThat(file.getInt(0)).isIn(0xA1B2C3D4, 0xA1B23C4D);
        List<byte[]> frames = new ArrayList<>();
        for (int at = 24; at < file.limit(); at += 16 + frames.getLast().length) {
            frames.add(new byte[file.getInt(at + 8)]);
            file.get(at + 16, frames.getLast());
        }
        return frames;
    }

    private static String stream(String type, int appId, boolean simulated, String apdu) {
        return "%s %04x %04x %s 0000 %s".formatted(type, appId, 8 + size(apdu), simulated ? "8000" : "0000", apdu);
    }

    private static String ber(String tag, String content) {
        return "%s%s%02x%s".formatted(tag, size(content) < 0x80 ? "" : "81", size(content), content);
    }

    private static String ascii(String text) {
        return HexFormat.of().formatHex(text.getBytes(StandardCharsets.US_ASCII));
    }

    private static int size(String hex) {
        return bytes(hex).length;
    }
}
