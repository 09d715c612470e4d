package org.cep.appliance.kernel;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import org.cep.core.wire.Words;

/** Words in memory that the kernel path has too. */
record MappedWords(MemorySegment memory) implements Words {
    private static final VarHandle WORD = JAVA_LONG.varHandle();

    @Override
    public long get(int index) {
        return (long) WORD.getVolatile(memory, offset(index));
    }

    @Override
    public void set(int index, long value) {
        WORD.setVolatile(memory, offset(index), value);
    }

    @Override
    public long getAndAdd(int index, long amount) {
        return (long) WORD.getAndAdd(memory, offset(index), amount);
    }

    /** For a word that only the calling thread writes. */
    void incrementAlone(int index) {
        WORD.setRelease(memory, offset(index), get(index) + 1);
    }

    /** Returns a count, and starts it again from zero. */
    long take(int index) {
        return get(index) == 0 ? 0 : (long) WORD.getAndSet(memory, offset(index), 0L);
    }

    MappedWords slice(int first, int count) {
        return new MappedWords(memory.asSlice(offset(first), offset(count)));
    }

    private static long offset(int index) {
        return (long) index * Long.BYTES;
    }
}
