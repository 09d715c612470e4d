package org.cep.core.wire;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Reads what {@link WireWriter} wrote. Any other bytes end in a {@link Problem}, before any large allocation. */
public final class WireReader {
    public static final int MAX_TEXT = 255;

    private final byte[] bytes;
    private final String what;
    private int at;

    private WireReader(byte[] bytes, String what) {
        this.bytes = bytes;
        this.what = what;
    }

    /** Reads one value that takes up all of the bytes; {@code what} names it in complaints. */
    public static <T> T whole(byte[] bytes, String what, Function<WireReader, T> read) {
        WireReader in = new WireReader(bytes, what);
        T value = read.apply(in);
        if (in.at != bytes.length) {
            throw in.malformed("has bytes left over");
        }
        return value;
    }

    public int u8() {
        return BigEndian.u8(bytes, take(1));
    }

    public int i32() {
        return BigEndian.i32(bytes, take(4));
    }

    public long u48() {
        return BigEndian.u48(bytes, take(6));
    }

    public long i64() {
        return BigEndian.i64(bytes, take(8));
    }

    public Bytes fixed(int length) {
        int from = take(length);
        return Bytes.of(Arrays.copyOfRange(bytes, from, from + length));
    }

    public Bytes blob() {
        return fixed(i32());
    }

    public String text() {
        int length = u8();
        String text = new String(bytes, take(length), length, StandardCharsets.UTF_8);
        if (text.indexOf('\uFFFD') >= 0 || !Text.printable(text).equals(text)) {
            throw malformed("has text that is not printable UTF-8");
        }
        return text;
    }

    public <T> List<T> list(int limit, Function<WireReader, T> read) {
        int count = i32();
        if (count < 0 || count > limit) {
            throw malformed("has a list of more than " + limit + " items");
        }
        List<T> items = new ArrayList<>();
        while (items.size() < count) {
            items.add(read.apply(this));
        }
        return List.copyOf(items);
    }

    public void version(int supported) {
        int version = u8();
        if (version != supported) {
            throw new Problem(what + " has version " + version + ", and this release knows version " + supported);
        }
    }

    public Problem malformed(String how) {
        return new Problem(what + " " + how + " (at byte " + at + ")");
    }

    private int take(int length) {
        if (length < 0 || length > bytes.length - at) {
            throw malformed("is cut short");
        }
        at += length;
        return at - length;
    }
}
