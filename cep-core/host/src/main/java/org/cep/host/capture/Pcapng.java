package org.cep.host.capture;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The block format. Each section has its own byte order and its own list of interfaces.
 *
 * <pre>
 * block      | type (4) | total length (4) | body | total length (4) |
 * section    | byte-order magic (4) | version (2, 2) | section length (8) | options
 * interface  | link type (2) | 0 (2) | snap length (4) | options
 * packet     | interface (4) | time (4, 4) | captured length (4) | wire length (4) | padded data | options
 * simple     | wire length (4) | padded data
 * </pre>
 */
final class Pcapng implements Format {
    static final int SECTION = 0x0A0D0D0A;

    private static final int INTERFACE = 1;
    private static final int OBSOLETE_PACKET = 2;
    private static final int SIMPLE_PACKET = 3;
    private static final int PACKET = 6;
    private static final int BYTE_ORDER_MAGIC = 0x1A2B3C4D;
    private static final int FRAMING = 12;

    private static final int PACKET_FLAGS = 2;
    private static final int TIME_RESOLUTION = 9;
    private static final int CHECKSUM_LENGTH = 13;
    private static final int TIME_OFFSET = 14;

    private static final int MAX_INTERFACES = 65_536;

    /** Holds for the blocks that are read; those of other types are passed over, whatever their size. */
    private static final int MAX_BLOCK = 4 * CaptureReader.MAX_RECORD;

    private static final BigInteger BILLION = BigInteger.TEN.pow(9);

    private record Source(
            int linkType, long snapLength, BigInteger ticksPerSecond, long offsetSeconds, int checksumLength) {
        long epochNanos(int high, int low) {
            BigInteger ticks = BigInteger.valueOf(Integer.toUnsignedLong(high))
                    .shiftLeft(32)
                    .add(BigInteger.valueOf(Integer.toUnsignedLong(low)));
            return ticks.multiply(BILLION).divide(ticksPerSecond).longValue() + offsetSeconds * 1_000_000_000;
        }
    }

    private final Input input;
    private final List<Source> sources = new ArrayList<>();

    Pcapng(Input input) {
        this.input = input;
    }

    @Override
    public @Nullable CapturedFrame next() throws IOException {
        while (input.nextRecord()) {
            ByteBuffer head = input.read(8);
            int type = head.getInt(0);
            switch (type) {
                case SECTION -> section(head);
                case INTERFACE -> addSource(body(head, 8));
                case PACKET, OBSOLETE_PACKET -> {
                    ByteBuffer body = body(head, 20);
                    return packet(source(type == PACKET ? body.getInt(0) : body.getChar(0)), body);
                }
                case SIMPLE_PACKET -> {
                    return simplePacket(source(0), body(head, 4));
                }
                default -> {
                    input.skip(bodyLength(head, 0));
                    end(head);
                }
            }
        }
        return null;
    }

    private void section(ByteBuffer head) throws IOException {
        ByteBuffer start = input.read(8).order(ByteOrder.BIG_ENDIAN);
        ByteOrder order = start.getInt(0) == BYTE_ORDER_MAGIC ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
        if (start.order(order).getInt(0) != BYTE_ORDER_MAGIC) {
            throw input.damaged("a section has no byte-order mark");
        }
        if (start.getChar(4) != 1) {
            throw input.problem("this is pcapng version " + (int) start.getChar(4) + ", and only version 1 is read");
        }
        input.order(order);
        input.skip(bodyLength(head.order(order), 16) - start.capacity());
        end(head);
        sources.clear();
    }

    private void addSource(ByteBuffer body) {
        if (sources.size() == MAX_INTERFACES) {
            throw input.problem("a section has more than " + MAX_INTERFACES + " interfaces, which is the limit");
        }
        int resolution = option(body, 8, TIME_RESOLUTION, 1)
                .map(at -> body.get(at) & 0xFF)
                .orElse(6);
        int checksum = option(body, 8, CHECKSUM_LENGTH, 1)
                .map(at -> body.get(at) & 0xFF)
                .orElse(0);
        sources.add(new Source(
                body.getChar(0),
                Integer.toUnsignedLong(body.getInt(4)),
                (resolution < 0x80 ? BigInteger.TEN : BigInteger.TWO).pow(resolution & 0x7F),
                option(body, 8, TIME_OFFSET, 8).map(body::getLong).orElse(0L),
                // Writers give this length in bits or in bytes.
                checksum < 8 ? checksum : checksum / 8));
    }

    private Source source(int index) {
        if (index < 0 || index >= sources.size()) {
            throw input.damaged("a frame is from interface " + Integer.toUnsignedLong(index) + ", which is undeclared");
        }
        return sources.get(index);
    }

    private CapturedFrame packet(Source source, ByteBuffer body) {
        byte[] data = data(body, 20, body.getInt(12));
        int checksum = option(body, 20 + padded(data.length), PACKET_FLAGS, 4)
                .map(at -> body.getInt(at) >>> 5 & 0xF)
                .filter(length -> length > 0)
                .orElse(source.checksumLength());
        long epochNanos = source.epochNanos(body.getInt(4), body.getInt(8));
        return input.frame(source.linkType(), epochNanos, data, Integer.toUnsignedLong(body.getInt(16)), checksum);
    }

    private CapturedFrame simplePacket(Source source, ByteBuffer body) {
        long wireLength = Integer.toUnsignedLong(body.getInt(0));
        long captured = source.snapLength() == 0 ? wireLength : Math.min(wireLength, source.snapLength());
        return input.frame(source.linkType(), 0, data(body, 4, (int) captured), wireLength, source.checksumLength());
    }

    private byte[] data(ByteBuffer body, int offset, int length) {
        if (input.recordLength(length) > body.capacity() - offset) {
            throw input.damaged("a frame is longer than its block");
        }
        byte[] data = new byte[length];
        body.get(offset, data);
        return data;
    }

    /** Where the value of the option with this code and length starts. */
    private Optional<Integer> option(ByteBuffer body, int first, int code, int length) {
        for (int at = first; at + 4 <= body.capacity() && body.getChar(at) != 0; ) {
            int found = body.getChar(at + 2);
            if (at + 4 + found > body.capacity()) {
                throw input.damaged("an option is longer than its block");
            }
            if (body.getChar(at) == code && found == length) {
                return Optional.of(at + 4);
            }
            at += 4 + padded(found);
        }
        return Optional.empty();
    }

    private ByteBuffer body(ByteBuffer head, int minimum) throws IOException {
        long length = bodyLength(head, minimum);
        if (length > MAX_BLOCK) {
            throw input.damaged("a block claims " + length + " bytes, and the limit is " + MAX_BLOCK);
        }
        ByteBuffer body = input.read((int) length);
        end(head);
        return body;
    }

    private long bodyLength(ByteBuffer head, int minimum) {
        long total = Integer.toUnsignedLong(head.getInt(4));
        if (total < FRAMING + minimum || total % 4 != 0) {
            throw input.damaged("a block has the impossible length " + total);
        }
        return total - FRAMING;
    }

    private void end(ByteBuffer head) throws IOException {
        if (input.read(4).getInt() != head.getInt(4)) {
            throw input.damaged("a block's two lengths differ");
        }
    }

    private static int padded(int length) {
        return (length + 3) & ~3;
    }
}
