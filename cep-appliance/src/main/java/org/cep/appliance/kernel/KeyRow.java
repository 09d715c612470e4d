package org.cep.appliance.kernel;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;

/**
 * A {@code struct key_row}, and behind it what the next process needs to adopt the key.
 *
 * @param secretCells what the key was made from
 * @param revocations for a key of our own, as in {@link Adopted.Sealing}
 */
record KeyRow(
        int algorithm,
        int cipherCell,
        int useCell,
        int runCell,
        List<Integer> tagCells,
        int slot,
        List<Integer> secretCells,
        int revocations) {
    static final List<Integer> NO_CELLS = List.of(Cells.NONE, Cells.NONE);

    /** Says only that the process has the key. */
    static final KeyRow IN_PROCESS =
            new KeyRow(Layout.IN_PROCESS, Cells.NONE, Cells.NONE, Cells.NONE, NO_CELLS, 0, NO_CELLS, 0);

    static KeyRow read(ByteBuffer row) {
        return new KeyRow(
                row.get(22),
                row.getInt(0),
                row.getInt(4),
                row.getInt(8),
                List.of(row.getInt(12), row.getInt(16)),
                row.getShort(20),
                List.of(row.getInt(24), row.getInt(28)),
                row.getInt(32));
    }

    ByteBuffer write() {
        ByteBuffer row = RowKey.row().putInt(cipherCell).putInt(useCell).putInt(runCell);
        tagCells.forEach(row::putInt);
        row.putShort((short) slot).put((byte) algorithm).put((byte) 0);
        secretCells.forEach(row::putInt);
        return row.putInt(revocations).clear();
    }

    /** All but the run's, which other keys share. */
    Stream<Integer> ownCells() {
        return Stream.of(List.of(cipherCell, useCell), tagCells, secretCells).flatMap(List::stream);
    }
}
