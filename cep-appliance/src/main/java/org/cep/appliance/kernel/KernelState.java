package org.cep.appliance.kernel;

import java.util.List;
import java.util.Map;
import org.cep.core.bypass.Rules;
import org.cep.core.bypass.Side;
import org.cep.core.crypto.Algorithms;
import org.cep.core.datapath.Bridge;
import org.cep.core.datapath.CountedRules;
import org.cep.core.envelope.FrameSequence;
import org.cep.core.envelope.OpeningKey;
import org.cep.core.envelope.TrafficKey;
import org.cep.core.keys.Adopted;
import org.cep.core.table.ForwardingTable;
import org.jspecify.annotations.Nullable;

/** One CEP's maps, and all that the process does with them. It knows nothing of interfaces but their numbers. */
final class KernelState {
    private final MappedWords shared;
    private final int program;
    private final int socketFilter;
    private final WorkAreas areas;
    private final Cells cells;
    private final KernelClocks clocks;
    private final KernelRuns runs;
    private final KernelKeys keys;
    private final TableHalves halves;
    private final KernelCounts counts;
    private final HandOver handOver;
    private final Adopted adopted;
    private RuleRows rules = RuleRows.NONE;
    private @Nullable ForwardingTable table;

    /** Loads the program onto the maps that are pinned, and takes over what they hold. New maps stop every frame. */
    KernelState(Pins pins, byte[] object, long cepId, Algorithms algorithms, long nowNanos) {
        List<Integer> programs = pins.load(object, "cep_forward", "cep_capture");
        program = programs.getFirst();
        socketFilter = programs.getLast();
        shared = new MappedWords(pins.map(Pins.SHARED).map());
        areas = new WorkAreas(pins.map(Pins.WORK_AREAS), program);
        cells = new Cells(pins.map(Pins.CELLS).map(), shared);
        handOver =
                new HandOver(shared, new HandOver.Program(areas, pins.map("positions"), pins.map("prp_copies"), this));
        FrameSequence sequence = handOver.sequence(nowNanos);
        clocks = new KernelClocks(shared, sequence);
        runs = new KernelRuns(pins, cells, clocks);
        keys = new KernelKeys(cepId, pins, cells, runs, areas);
        halves = new TableHalves(pins, shared, areas);
        counts = new KernelCounts(pins, shared);
        try (BpfMap rows = pins.map("table")) {
            adopted = new Adoption(cepId, rows, cells, keys, runs, sequence, algorithms).read(halves.inUse());
        }
        if (shared.get(Layout.LAYOUT) == 0) {
            halves.replace(ForwardingTable.EMPTY, rules, keys);
        }
    }

    MappedWords shared() {
        return shared;
    }

    int program() {
        return program;
    }

    int socketFilter() {
        return socketFilter;
    }

    HandOver handOver() {
        return handOver;
    }

    Adopted adopted() {
        return adopted;
    }

    KernelCounts counts() {
        return counts;
    }

    /**
     * Puts a table in force on both paths. The kernel has it first, so a frame that is given back never finds an older one.
     *
     * @param publish gives it to the data threads
     */
    synchronized void replace(ForwardingTable next, List<TrafficKey> retired, Runnable publish) {
        // A publisher's new run may use the id of a key that it had before.
        keys.erase(retired.stream().filter(OpeningKey.class::isInstance).toList());
        keys.place(next);
        halves.replace(next, rules, keys);
        publish.run();
        keys.erase(retired);
        if (table == null) {
            cells.freeUnclaimed();
        }
        if (table == null || !table.names().equals(next.names())) {
            runs.keepOnly(next.names().directory());
        }
        table = next;
    }

    /** Until this process has a table, the earlier one's rules stay with the earlier one's table. */
    synchronized void replace(Rules next, Map<String, Long> endNanos, CountedRules counted) {
        RuleRows before = rules;
        rules = before.next(next, endNanos, cells);
        if (table != null) {
            halves.replace(table, rules, keys);
        }
        drainHits(before, counted);
        before.hitCells().forEach((name, cell) -> cells.free(rules.hitCells().containsKey(name) ? Cells.NONE : cell));
    }

    synchronized void setPort(Side side, int index, int mtu, long address) {
        halves.setPort(side, index, mtu, address);
    }

    /** Must be called several times in a quarter of a second. */
    synchronized void attend() {
        clocks.calibrate();
        runs.tellClocks();
        if (shared.get(Layout.JOINING) != 0) {
            areas.expirePieces();
        }
    }

    /** As {@link #attend}, and the program's clock then stands still at this time. */
    synchronized void attendAt(long nanos) {
        areas.setTime(nanos);
        clocks.calibrate(nanos, nanos);
        runs.tellClocks();
        areas.expirePieces();
    }

    WorkAreas areas() {
        return areas;
    }

    synchronized void drainCounters(Bridge bridge) {
        counts.drainCounters(bridge);
        drainHits(rules, bridge.snapshots().rules());
    }

    private void drainHits(RuleRows from, CountedRules into) {
        from.hitCells()
                .forEach((name, cell) ->
                        into.addFromKernel(name, cells.words(cell).take(0)));
    }
}
