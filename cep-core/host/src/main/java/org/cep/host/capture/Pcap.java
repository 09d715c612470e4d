package org.cep.host.capture;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * The classic format, in its writer's byte order.
 *
 * <pre>
 * file    | magic (4) | version (2, 2) | unused (8) | snap length (4) | checksum bits and link type (4) |
 * record  | seconds (4) | fraction (4) | captured length (4) | wire length (4) | data
 * </pre>
 */
final class Pcap implements Format {
    static final int NANOSECOND_MAGIC = 0xA1B23C4D;
    static final int FILE_HEADER = 24;
    static final int RECORD_HEADER = 16;

    private static final int MICROSECOND_MAGIC = 0xA1B2C3D4;
    private static final int HAS_CHECKSUM_LENGTH = 1 << 26;

    private final Input input;
    private final int nanosPerTick;
    private final int linkType;
    private final int checksumLength;

    Pcap(Input input, ByteOrder order) throws IOException {
        this.input = input;
        input.order(order);
        ByteBuffer header = input.read(FILE_HEADER);
        if (header.getChar(4) != 2) {
            throw input.problem("this is pcap version " + (int) header.getChar(4) + ", and only version 2 is read");
        }
        nanosPerTick = header.getInt(0) == NANOSECOND_MAGIC ? 1 : 1000;
        int link = header.getInt(20);
        linkType = link & 0xFFFF;
        checksumLength = (link & HAS_CHECKSUM_LENGTH) == 0 ? 0 : 2 * (link >>> 28);
    }

    static boolean isMagic(int word) {
        return word == MICROSECOND_MAGIC || word == NANOSECOND_MAGIC;
    }

    @Override
    public @Nullable CapturedFrame next() throws IOException {
        if (!input.nextRecord()) {
            return null;
        }
        ByteBuffer header = input.read(RECORD_HEADER);
        long epochNanos = Integer.toUnsignedLong(header.getInt(0)) * 1_000_000_000
                + Integer.toUnsignedLong(header.getInt(4)) * nanosPerTick;
        byte[] data = input.read(input.recordLength(header.getInt(8))).array();
        return input.frame(linkType, epochNanos, data, Integer.toUnsignedLong(header.getInt(12)), checksumLength);
    }
}
