package org.cep.appliance.kernel;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import org.cep.core.crypto.Secret;

/**
 * The 64-byte cells that hold every secret of the kernel path, and its counts of keys and rules. They are written and
 * erased in place, so no system call ever copies a key. Which are taken is in shared memory, for the next process.
 */
final class Cells {
    static final int NONE = 0;
    static final int BYTES = 64;

    private final MappedWords cells;
    private final MappedWords takenWords;
    private final BitSet taken = new BitSet();

    /** Those that an earlier process took, and this one has not claimed. */
    private final BitSet inherited;

    Cells(MemorySegment memory, MappedWords shared) {
        cells = new MappedWords(memory);
        takenWords = shared.slice(Layout.CELLS_TAKEN, Layout.CELLS / Long.SIZE);
        inherited = BitSet.valueOf(takenWords.memory().toArray(JAVA_LONG));
        taken.or(inherited);
        taken.set(NONE);
    }

    /** A new key is refused early, so that those in use always find room for their tags and generations. */
    boolean hasRoomForAKey() {
        return taken.cardinality() < Layout.CELLS * 3 / 4;
    }

    /** A cell with these secrets one after the other, and then zeros. */
    int take(Secret... secrets) {
        int cell = taken.nextClearBit(0);
        if (cell >= Layout.CELLS) {
            throw new IllegalStateException("the kernel path has no room for more keys");
        }
        mark(cell, true);
        long[] at = {0};
        for (Secret secret : secrets) {
            secret.lend(bytes -> {
                MemorySegment.copy(bytes, 0, words(cell).memory(), JAVA_BYTE, at[0], bytes.length);
                at[0] += bytes.length;
            });
        }
        return cell;
    }

    MappedWords words(int cell) {
        return cells.slice(cell * (BYTES / Long.BYTES), BYTES / Long.BYTES);
    }

    byte[] read(int cell, int offset, int length) {
        return words(cell).memory().asSlice(offset, length).toArray(JAVA_BYTE);
    }

    /** Keeps a cell that an earlier process took. */
    int claim(int cell) {
        inherited.clear(cell);
        return cell;
    }

    /** No table may have it, and no frame in hand. */
    void free(int cell) {
        if (cell != NONE) {
            words(cell).memory().fill((byte) 0);
            mark(cell, false);
        }
    }

    void freeUnclaimed() {
        inherited.stream().forEach(this::free);
        inherited.clear();
    }

    private void mark(int cell, boolean isTaken) {
        taken.set(cell, isTaken);
        long word = takenWords.get(cell / Long.SIZE);
        takenWords.set(cell / Long.SIZE, isTaken ? word | 1L << cell : word & ~(1L << cell));
    }
}
