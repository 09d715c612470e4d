package org.cep.appliance.kernel;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.Secret;
import org.cep.core.envelope.FrameSequence;
import org.cep.core.envelope.KeySecrets;
import org.cep.core.envelope.OpeningKey;
import org.cep.core.envelope.PublisherRun;
import org.cep.core.envelope.SealingKey;
import org.cep.core.keys.Adopted;
import org.cep.core.wire.Bytes;

/** Reads what an earlier process left in force, and removes what it was in the middle of. */
final class Adoption {
    private static final int SECRET = FrameAlgorithm.KEY_LENGTH;

    private final long cepId;
    private final BpfMap table;
    private final Cells cells;
    private final KernelKeys keys;
    private final KernelRuns runs;
    private final FrameSequence sequence;
    private final Algorithms algorithms;

    Adoption(
            long cepId,
            BpfMap table,
            Cells cells,
            KernelKeys keys,
            KernelRuns runs,
            FrameSequence sequence,
            Algorithms algorithms) {
        this.cepId = cepId;
        this.table = table;
        this.cells = cells;
        this.keys = keys;
        this.runs = runs;
        this.sequence = sequence;
        this.algorithms = algorithms;
    }

    Adopted read(int halfInUse) {
        Map<Long, Integer> slots = new HashMap<>();
        Map<Adopted.RouteName, Integer> keyIds = new HashMap<>();
        Map<RowKey, KeyRow> keyRows = new HashMap<>();
        for (MemorySegment key : table.keys()) {
            RowKey rowKey = RowKey.read(key);
            if (RowKey.half(key) == RowKey.NO_HALF && table.at(key).find()) {
                keyRows.put(rowKey, KeyRow.read(RowKey.row(table)));
            } else if (RowKey.half(key) == halfInUse
                    && rowKey.kind() == RowKey.Kind.SLOT
                    && table.at(key).find()) {
                slots.put(rowKey.large(), RowKey.row(table).getInt());
            } else if (RowKey.half(key) == halfInUse
                    && rowKey.kind() == RowKey.Kind.ROUTE
                    && table.at(key).find()) {
                TableRows.keyInKernel(RowKey.row(table)).ifPresent(id -> keyIds.put(TableRows.routeName(rowKey), id));
            }
        }
        Map<Integer, Adopted.Sealing> own = new HashMap<>();
        List<Map.Entry<RowKey, KeyRow>> held = new ArrayList<>();
        keyRows.forEach((rowKey, row) -> {
            if (rowKey.large() == cepId && keyIds.containsValue(rowKey.middle())) {
                own.put(rowKey.middle(), sealing(rowKey, row));
            } else if (rowKey.large() != cepId && row.algorithm() != Layout.IN_PROCESS) {
                held.add(Map.entry(rowKey, row));
            } else {
                rowKey.in(table, RowKey.NO_HALF).remove();
            }
        });
        Map<Adopted.RouteName, Adopted.Sealing> sealing = new HashMap<>();
        keyIds.forEach((route, id) -> sealing.put(route, requireNonNull(own.get(id))));
        List<OpeningKey> opening = opening(held);
        keys.sweep();
        return new Adopted(sequence, slots, sealing, opening);
    }

    private Adopted.Sealing sealing(RowKey rowKey, KeyRow row) {
        var key = new SealingKey(rowKey.middle(), algorithm(row), secret(row, 0), secret(row, 1), null, sequence);
        keys.adopt(key, rowKey, row);
        return new Adopted.Sealing(key, row.revocations());
    }

    private List<OpeningKey> opening(List<Map.Entry<RowKey, KeyRow>> held) {
        held.sort(Comparator.<Map.Entry<RowKey, KeyRow>>comparingLong(
                        one -> runs.rank(one.getValue().runCell()))
                .thenComparingInt(one -> one.getKey().middle()));
        Map<Long, PublisherRun> latest = new HashMap<>();
        List<OpeningKey> opening = new ArrayList<>();
        for (var one : held) {
            long publisher = one.getKey().large();
            KeyRow row = one.getValue();
            PublisherRun run = runs.adopt(row.runCell(), publisher, latest.get(publisher), sequence);
            latest.put(publisher, run);
            int last = row.secretCells().getLast();
            Bytes scope = Bytes.of(cells.read(last, SECRET + 1, cells.read(last, SECRET, 1)[0]));
            var secrets = new KeySecrets(secret(row, 0), row.slot(), secret(row, 1), secret(row, 2));
            // The kernel's windows stay as they are, so this floor is never used.
            var key = new OpeningKey(one.getKey().middle(), algorithm(row), scope, secrets, null, run, Long.MAX_VALUE);
            secrets.erase();
            keys.adopt(key, one.getKey(), row);
            opening.add(key);
        }
        return opening;
    }

    private Secret secret(KeyRow row, int place) {
        return Secret.taking(cells.read(row.secretCells().get(place / 2), place % 2 * SECRET, SECRET));
    }

    private FrameAlgorithm algorithm(KeyRow row) {
        return algorithms
                .frame(Layout.ALGORITHMS.get(row.algorithm() - Layout.FIRST_ALGORITHM))
                .orElseThrow();
    }
}
