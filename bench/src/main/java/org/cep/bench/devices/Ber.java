package org.cep.bench.devices;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.cep.core.wire.BigEndian;

/** A cursor over BER elements with one-byte tags, and the means to write them. */
final class Ber {
    /** The bytes are not what the reader expected. */
    static final class Malformed extends Exception {
        Malformed() {
            super(null, null, false, false);
        }
    }

    private final byte[] bytes;
    private final int end;
    private int at;

    Ber(byte[] bytes, int start, int end) {
        this.bytes = bytes;
        this.at = start;
        this.end = end;
    }

    static byte[] element(int tag, byte[]... contents) {
        int length = 0;
        for (byte[] part : contents) {
            length += part.length;
        }
        int digits = length < 0x80 ? 0 : length < 0x100 ? 1 : 2;
        ByteBuffer element = ByteBuffer.allocate(2 + digits + length).put((byte) tag);
        switch (digits) {
            case 0 -> element.put((byte) length);
            case 1 -> element.put((byte) 0x81).put((byte) length);
            default -> element.put((byte) 0x82).putShort((short) length);
        }
        for (byte[] part : contents) {
            element.put(part);
        }
        return element.array();
    }

    static byte[] ofText(int tag, String text) {
        return element(tag, text.getBytes(StandardCharsets.US_ASCII));
    }

    static byte[] ofFlag(int tag, boolean flag) {
        return ofFixed(tag, flag ? 1 : 0, 1);
    }

    /** The shortest form, which needs a leading zero wherever the top bit would read as a sign. */
    static byte[] ofInteger(int tag, long value) {
        return ofFixed(tag, value, (Long.SIZE - Long.numberOfLeadingZeros(value)) / 8 + 1);
    }

    static byte[] ofFixed(int tag, long value, int width) {
        byte[] all = ByteBuffer.allocate(Long.BYTES).putLong(value).array();
        return element(tag, Arrays.copyOfRange(all, Long.BYTES - width, Long.BYTES));
    }

    boolean hasMore() {
        return at < end;
    }

    boolean nextIs(int tag) {
        return hasMore() && BigEndian.u8(bytes, at) == tag;
    }

    /** Steps over the next element, whatever its tag, and returns a cursor over its contents. */
    Ber next() throws Malformed {
        take();
        int length = take();
        if (length >= 0x80) {
            length = switch (length) {
                case 0x81 -> take();
                case 0x82 -> take() << 8 | take();
                default -> throw new Malformed();
            };
        }
        if (length > end - at) {
            throw new Malformed();
        }
        at += length;
        return new Ber(bytes, at - length, at);
    }

    Ber next(int tag) throws Malformed {
        if (!nextIs(tag)) {
            throw new Malformed();
        }
        return next();
    }

    void skipIf(int tag) throws Malformed {
        if (nextIs(tag)) {
            next();
        }
    }

    String text() {
        return new String(bytes, at, end - at, StandardCharsets.US_ASCII);
    }

    long unsigned() throws Malformed {
        if (end - at > Long.BYTES) {
            throw new Malformed();
        }
        return unsigned(Math.max(1, end - at));
    }

    long unsigned(int width) throws Malformed {
        long value = 0;
        for (int i = 0; i < width; i++) {
            value = value << 8 | take();
        }
        return value;
    }

    private int take() throws Malformed {
        if (!hasMore()) {
            throw new Malformed();
        }
        return BigEndian.u8(bytes, at++);
    }
}
