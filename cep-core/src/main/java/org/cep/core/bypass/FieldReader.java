package org.cep.core.bypass;

/** Reads one number from a frame: zero or more, or {@code Frame.ABSENT}. Rules with equal probes share an index. */
public sealed interface FieldReader {

    record OfField(Field field) implements FieldReader {}

    record OfBytes(OffsetBase anchor, int offset, int size, long mask) implements FieldReader {
        /** Eight bytes could be negative, and so be mistaken for absent ones. */
        static final int MAX_SIZE = 7;
    }
}
