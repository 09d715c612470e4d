package org.cep.host.capture;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import org.cep.core.wire.WireWriter;

/** Builds a small pcapng file of Ethernet frames, each with a comment. Times are in microseconds, the format's default. */
public final class PcapngWriter {
    private static final int SECTION = 0x0A0D0D0A;
    private static final int BYTE_ORDER = 0x1A2B3C4D;
    private static final int INTERFACE = 1;
    private static final int PACKET = 6;
    private static final int COMMENT = 1;

    private final WireWriter file = new WireWriter();

    public PcapngWriter() {
        block(SECTION, new WireWriter().i32(BYTE_ORDER).i32(1 << 16).i64(-1));
        block(INTERFACE, new WireWriter().i32(LinkType.ETHERNET_CODE << 16).i32(0));
    }

    /** {@code frame} may be only the start of one that had {@code length} bytes. The comment must be under 64 kB. */
    public void add(Instant time, byte[] frame, int length, String comment) {
        byte[] text = comment.getBytes(StandardCharsets.UTF_8);
        block(
                PACKET,
                new WireWriter()
                        .i32(0)
                        .i64(ChronoUnit.MICROS.between(Instant.EPOCH, time))
                        .i32(frame.length)
                        .i32(length)
                        .fixed(padded(frame))
                        .i32(COMMENT << 16 | text.length)
                        .fixed(padded(text))
                        .i32(0));
    }

    public byte[] toArray() {
        return file.toArray();
    }

    private void block(int type, WireWriter content) {
        byte[] body = content.toArray();
        int length = body.length + 3 * Integer.BYTES;
        file.i32(type).i32(length).fixed(body).i32(length);
    }

    private static byte[] padded(byte[] bytes) {
        return Arrays.copyOf(bytes, (bytes.length + 3) & ~3);
    }
}
