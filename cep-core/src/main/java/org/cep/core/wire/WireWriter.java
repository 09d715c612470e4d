package org.cep.core.wire;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.function.BiConsumer;

/** Builds a byte layout out of the types in docs/protocol.md. */
public final class WireWriter {
    private byte[] bytes = new byte[128];
    private int length;

    public WireWriter u8(int value) {
        int at = reserve(1);
        bytes[at] = (byte) value;
        return this;
    }

    public WireWriter i32(int value) {
        int at = reserve(4);
        BigEndian.put32(bytes, at, value);
        return this;
    }

    public WireWriter u48(long value) {
        int at = reserve(6);
        BigEndian.put48(bytes, at, value);
        return this;
    }

    public WireWriter i64(long value) {
        int at = reserve(8);
        BigEndian.put64(bytes, at, value);
        return this;
    }

    /** Bytes whose length the reader knows. */
    public WireWriter fixed(byte[] value) {
        return fixed(value, 0, value.length);
    }

    public WireWriter fixed(byte[] value, int from, int to) {
        int at = reserve(to - from);
        System.arraycopy(value, from, bytes, at, to - from);
        return this;
    }

    public WireWriter blob(byte[] value) {
        return i32(value.length).fixed(value);
    }

    public WireWriter blob(Bytes value) {
        return blob(value.array());
    }

    public WireWriter text(String value) {
        byte[] encoded = value.getBytes(StandardCharsets.UTF_8);
        if (encoded.length > WireReader.MAX_TEXT) {
            throw new Problem(Text.quote(value) + " is longer than " + WireReader.MAX_TEXT + " bytes");
        }
        return u8(encoded.length).fixed(encoded);
    }

    /** Text that is only ever shown, made printable and cut to fit. */
    public WireWriter remark(String value) {
        byte[] encoded = Text.printable(value).getBytes(StandardCharsets.UTF_8);
        int end = Math.min(encoded.length, WireReader.MAX_TEXT);
        while (end < encoded.length && (encoded[end] & 0xC0) == 0x80) {
            end--;
        }
        return u8(end).fixed(encoded, 0, end);
    }

    public <T> WireWriter list(Collection<T> items, BiConsumer<WireWriter, T> write) {
        i32(items.size());
        items.forEach(item -> write.accept(this, item));
        return this;
    }

    public byte[] toArray() {
        return Arrays.copyOf(bytes, length);
    }

    /** Overwrites what was written, for a layout that holds secrets. */
    public void erase() {
        Arrays.fill(bytes, (byte) 0);
    }

    public Bytes toBytes() {
        return Bytes.of(toArray());
    }

    private int reserve(int size) {
        if (length + size > bytes.length) {
            byte[] larger = Arrays.copyOf(bytes, Math.max(bytes.length * 2, length + size + 64));
            erase();
            bytes = larger;
        }
        length += size;
        return length - size;
    }
}
