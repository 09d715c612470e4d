package org.cep.appliance.kernel;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.cep.core.crypto.Hmac;
import org.cep.core.crypto.Secret;
import org.cep.core.envelope.KeySecrets;
import org.cep.core.envelope.OpeningKey;
import org.cep.core.envelope.SealingKey;
import org.cep.core.envelope.SubscriberTag;
import org.cep.core.envelope.TrafficKey;
import org.cep.core.table.ForwardingTable;
import org.cep.core.wire.WireWriter;

/**
 * Decides which path each key belongs to, and keeps those of the kernel's there with their windows. A key's row is what
 * makes it usable, so it is written last and removed first.
 */
final class KernelKeys {
    private static final int WINDOW_BYTES = 130 * Long.BYTES;

    /** A key in the table, and the cells of the subscriber tags that it has been sealing with. */
    private record Placed(RowKey rowKey, KeyRow row, Map<SubscriberTag, Integer> tags) {}

    /** All the generations of a key, which share their windows and so their path. */
    private record Lineage(long cepId, long baseId) {
        static Lineage of(OpeningKey key) {
            return new Lineage(key.run().cepId(), Integer.toUnsignedLong(TrafficKey.baseId(key.id())));
        }
    }

    private final long cepId;
    private final Cells cells;
    private final KernelRuns runs;
    private final BpfMap table;
    private final BpfMap windows;
    private final WorkAreas areas;
    private final IdentityHashMap<TrafficKey, Placed> placed = new IdentityHashMap<>();
    private final Map<Lineage, Integer> generationsInKernel = new HashMap<>();
    private final Map<Lineage, Integer> generationsInProcess = new HashMap<>();

    KernelKeys(long cepId, Pins pins, Cells cells, KernelRuns runs, WorkAreas areas) {
        this.cepId = cepId;
        this.cells = cells;
        this.runs = runs;
        this.areas = areas;
        table = pins.map("table");
        windows = pins.map("windows");
    }

    /** Places the keys that are new in this table. No data thread may have seen it yet. */
    void place(ForwardingTable next) {
        int revocations = next.names().directory().revocations().size();
        next.routes()
                .flatMap(route -> Stream.ofNullable(route.key()))
                .filter(key -> !placed.containsKey(key))
                .forEach(key -> put(key, cepId, fits(key) ? store(key, revocations) : KeyRow.IN_PROCESS));
        next.remotes()
                .flatMap(remote -> remote.keys().stream())
                .filter(key -> !placed.containsKey(key))
                .forEach(this::place);
    }

    /** Takes over a key whose row an earlier process wrote. */
    void adopt(TrafficKey key, RowKey rowKey, KeyRow row) {
        row.ownCells().forEach(cells::claim);
        if (key instanceof OpeningKey opening) {
            generationsInKernel.merge(Lineage.of(opening), 1, Integer::sum);
        }
        key.moveToKernel(cells.words(row.useCell()));
        placed.put(key, new Placed(rowKey, row, new IdentityHashMap<>()));
    }

    /** Removes the windows that no adopted key has. */
    void sweep() {
        for (MemorySegment key : windows.keys()) {
            if (!generationsInKernel.containsKey(
                    new Lineage(key.getAtIndex(JAVA_LONG, 0), key.getAtIndex(JAVA_LONG, 1)))) {
                windows.at(key).remove();
            }
        }
    }

    KeyRow row(SealingKey key) {
        return requireNonNull(placed.get(key)).row;
    }

    int tagCell(SealingKey key, SubscriberTag tag) {
        return requireNonNull(placed.get(key)).tags.computeIfAbsent(tag, _ -> store(tag.startingState()));
    }

    /** Erases keys that the half in use does not seal with, and that need not open any more. */
    void erase(List<? extends TrafficKey> keys) {
        List<? extends TrafficKey> here =
                keys.stream().filter(placed::containsKey).toList();
        here.forEach(key ->
                requireNonNull(placed.get(key)).rowKey.in(table, RowKey.NO_HALF).remove());
        if (!here.isEmpty()) {
            areas.awaitFramesInHand();
        }
        for (TrafficKey key : here) {
            Placed gone = requireNonNull(placed.remove(key));
            Stream.concat(gone.row.ownCells(), gone.tags.values().stream()).forEach(cells::free);
            if (key instanceof OpeningKey opening) {
                release(opening);
            }
        }
    }

    private boolean fits(TrafficKey key) {
        return Layout.ALGORITHMS.contains(key.algorithm().name()) && cells.hasRoomForAKey();
    }

    private void place(OpeningKey key) {
        Lineage lineage = Lineage.of(key);
        boolean inKernel =
                generationsInKernel.containsKey(lineage) || (!generationsInProcess.containsKey(lineage) && fits(key));
        if ((inKernel ? generationsInKernel : generationsInProcess).merge(lineage, 1, Integer::sum) == 1 && inKernel) {
            MemorySegment both =
                    windows.at(lineage.cepId, lineage.baseId).value().fill((byte) 0);
            for (int window = 0; window < both.byteSize(); window += WINDOW_BYTES) {
                both.set(JAVA_LONG, window, key.floor());
                both.set(JAVA_LONG, window + Long.BYTES, key.floor());
            }
            windows.put();
        }
        put(key, lineage.cepId, inKernel ? store(key) : KeyRow.IN_PROCESS);
    }

    private void release(OpeningKey key) {
        Lineage lineage = Lineage.of(key);
        boolean last = (key.isInKernel() ? generationsInKernel : generationsInProcess)
                        .computeIfPresent(lineage, (_, count) -> count == 1 ? null : count - 1)
                == null;
        if (key.isInKernel()) {
            runs.release(key.run());
            if (last) {
                windows.at(lineage.cepId, lineage.baseId).remove();
            }
        }
    }

    private void put(TrafficKey key, long publisher, KeyRow row) {
        RowKey rowKey = new RowKey(RowKey.Kind.KEY, 0, key.id(), publisher);
        if (row.algorithm() != Layout.IN_PROCESS) {
            key.moveToKernel(cells.words(row.useCell()));
        }
        rowKey.put(table, RowKey.NO_HALF, row.write());
        placed.put(key, new Placed(rowKey, row, new IdentityHashMap<>()));
    }

    private KeyRow store(SealingKey key, int revocations) {
        return new KeyRow(
                algorithm(key),
                storeCipher(key, key.secret()),
                cells.take(),
                Cells.NONE,
                KeyRow.NO_CELLS,
                0,
                List.of(cells.take(key.secret(), key.tagSecret()), Cells.NONE),
                revocations);
    }

    private KeyRow store(OpeningKey key) {
        KeySecrets secrets = key.secrets();
        Secret scope = Secret.taking(new WireWriter()
                .u8(key.scope().length())
                .fixed(key.scope().array())
                .toArray());
        return new KeyRow(
                algorithm(key),
                storeCipher(key, secrets.cipher()),
                cells.take(),
                runs.use(key.run()),
                List.of(
                        store(key.tag(false).startingState()),
                        store(key.tag(true).startingState())),
                secrets.slot(),
                List.of(cells.take(secrets.cipher(), secrets.ownTag()), cells.take(secrets.sharedTag(), scope)),
                0);
    }

    private int storeCipher(TrafficKey key, Secret secret) {
        return key.algorithm().encrypts() ? cells.take(secret) : store(Hmac.startingStates(secret));
    }

    private int store(Secret states) {

        int cell = cells.take(states);
        states.erase();
        return cell;
    }

    private static int algorithm(TrafficKey key) {
        return Layout.FIRST_ALGORITHM
                + Layout.ALGORITHMS.indexOf(key.algorithm().name());
    }
}
