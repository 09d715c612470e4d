package org.cep.appliance.kernel;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.cep.core.wire.Bytes;

/** The key of a row, less its half: a {@code struct row_key}, or with a name a {@code struct name_key}. */
record RowKey(Kind kind, int small, int middle, long large, Bytes name) {
    /** The half of the rows that are in neither. */
    static final int NO_HALF = 2;

    static final int ROW_BYTES = 48;

    private static final List<Kind> KINDS = List.of(Kind.values());

    /** Those of {@code enum row_kind}, and two more. */
    enum Kind {
        SOURCE,
        STREAM,
        LEAVING_STREAM,
        SPARED_DESTINATION,
        ROUTE,
        TAGS,
        ALLOWED,
        RULE_NODE,
        KEY,
        /** The slot that we have given a peer. Only the next process reads it. */
        SLOT,
        /** In the map {@code names}, with the scope as the middle. */
        NAME
    }

    RowKey(Kind kind, int small, int middle, long large) {
        this(kind, small, middle, large, Bytes.EMPTY);
    }

    static RowKey named(int scope, Bytes name) {
        return new RowKey(Kind.NAME, 0, scope, 0, name);
    }

    /** An empty {@code union row}. */
    static ByteBuffer row() {
        return ByteBuffer.allocate(ROW_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** A copy of the row that a map has just found. */
    static ByteBuffer row(BpfMap map) {
        return ByteBuffer.wrap(map.value().toArray(JAVA_BYTE)).order(ByteOrder.LITTLE_ENDIAN);
    }

    static RowKey read(MemorySegment key) {
        return new RowKey(
                KINDS.get(key.get(JAVA_BYTE, 1)),
                Short.toUnsignedInt(key.get(JAVA_SHORT, 2)),
                key.get(JAVA_INT, 4),
                key.get(JAVA_LONG, 8));
    }

    /** In either map. */
    static int half(MemorySegment key) {
        return key.get(JAVA_BYTE, 0);
    }

    void put(BpfMap map, int half, ByteBuffer row) {
        in(map, half).value().copyFrom(MemorySegment.ofBuffer(row.slice(0, ROW_BYTES)));
        map.put();
    }

    /** Makes this the key of the map's next call. */
    BpfMap in(BpfMap map, int half) {
        MemorySegment key = map.key().fill((byte) 0);
        key.set(JAVA_BYTE, 0, (byte) half);
        key.set(JAVA_INT, 4, middle);
        if (kind == Kind.NAME) {
            key.set(JAVA_SHORT, 2, (short) name.length());
            MemorySegment.copy(name.array(), 0, key, JAVA_BYTE, 8, name.length());
        } else {
            key.set(JAVA_BYTE, 1, (byte) Layout.code(kind));
            key.set(JAVA_SHORT, 2, (short) small);
            key.set(JAVA_LONG, 8, large);
        }
        return map;
    }
}
