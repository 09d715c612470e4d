package org.cep.core.bypass;

/** Reads one number from a frame: zero or more, or {@code Frame.ABSENT}. Rules with equal probes share an index. */
sealed interface FieldReader {
    long read(Headers headers);

    record OfField(Field field) implements FieldReader {
        @Override
        public long read(Headers headers) {
            return headers.number(field);
        }
    }

    record OfBytes(OffsetBase anchor, int offset, int size, long mask) implements FieldReader {
        /** Eight bytes could be negative, and so be mistaken for absent ones. */
        static final int MAX_SIZE = 7;

        @Override
        public long read(Headers headers) {
            return headers.word(anchor, offset, size, mask);
        }
    }
}
