package org.cep.appliance.kernel;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.cep.core.directory.Directory;
import org.cep.core.envelope.ClockOffset;
import org.cep.core.envelope.FrameSequence;
import org.cep.core.envelope.PublisherRun;
import org.jspecify.annotations.Nullable;

/** What the kernel path keeps of each publisher and each run of its process: a lock, positions, and a bound on its clock. */
final class KernelRuns {
    // struct run, and behind it the boot id for the next process.
    private static final int RANK = 0;
    private static final int TOLD_LEAD = 1;
    private static final int EPOCH = 2;
    private static final int SEEN_LEAD = 3;
    private static final int BOOT = 5;

    private static final long NO_EVIDENCE = Long.MIN_VALUE / 4;

    private static final class Stored {
        final int cell;
        int keys;
        long exchanges;

        Stored(int cell) {
            this.cell = cell;
        }
    }

    private final Cells cells;
    private final KernelClocks clocks;
    private final BpfMap publishers;
    private final BpfMap positions;
    private final Map<PublisherRun, Stored> runs = new HashMap<>();

    KernelRuns(Pins pins, Cells cells, KernelClocks clocks) {
        this.cells = cells;
        this.clocks = clocks;
        publishers = pins.map("publishers");
        positions = pins.map("positions");
    }

    /** The cell of a run, for one more key. */
    int use(PublisherRun run) {
        Stored stored = runs.get(run);
        if (stored == null) {
            stored = new Stored(cells.take());
            MappedWords words = cells.words(stored.cell);
            words.set(RANK, run.rank());
            words.set(BOOT, run.boot());
            words.set(TOLD_LEAD, NO_EVIDENCE);
            words.set(EPOCH, 1);
            tell(run, stored);
            runs.put(run, stored);
            if (!publishers.at(run.cepId()).find()) {
                publishers.value().fill((byte) 0);
                publishers.put();
            }
        }
        stored.keys++;
        return stored.cell;
    }

    long rank(int cell) {
        return cells.words(cell).get(RANK);
    }

    /** The run that an earlier process kept in this cell, for one more key. It follows {@code earlier}, if it is not that. */
    PublisherRun adopt(int cell, long cepId, @Nullable PublisherRun earlier, FrameSequence ownClock) {
        long boot = cells.words(cell).get(BOOT);
        PublisherRun run = earlier == null
                ? PublisherRun.first(cepId, boot, ownClock, rank(cell))
                : earlier.rank() == rank(cell) ? earlier : earlier.next(boot, ownClock, rank(cell));
        runs.computeIfAbsent(run, _ -> new Stored(cells.claim(cell))).keys++;
        return run;
    }

    void release(PublisherRun run) {
        Stored stored = requireNonNull(runs.get(run));
        if (--stored.keys == 0) {
            runs.remove(run);
            cells.free(stored.cell);
        }
    }

    /** Forgets the publishers that have no key here and are no longer in the directory. */
    void keepOnly(Directory directory) {
        Set<Long> keyed = runs.keySet().stream().map(PublisherRun::cepId).collect(Collectors.toSet());
        for (BpfMap map : List.of(publishers, positions)) {
            for (MemorySegment key : map.keys()) {
                long cepId = key.get(JAVA_LONG, 0);
                if (!keyed.contains(cepId) && directory.byCepId(cepId).isEmpty()) {
                    map.at(key).remove();
                }
            }
        }
    }

    /** Passes on what the clock exchanges have shown. */
    void tellClocks() {
        runs.forEach(this::tell);
    }

    /** A fresh exchange overrides what frames have shown, if the two contradict each other. */
    private void tell(PublisherRun run, Stored stored) {
        MappedWords words = cells.words(stored.cell);
        ClockOffset bounds = run.clock();
        KernelClocks.Reading now = clocks.last();
        long exchanges = bounds.exchanges();
        long lead = bounds.earliestNanos(now.time()) - now.age();
        if (exchanges != stored.exchanges) {
            stored.exchanges = exchanges;
            words.set(TOLD_LEAD, lead);
            if (words.get(SEEN_LEAD) > bounds.latestNanos(now.time()) - now.age()) {
                words.getAndAdd(EPOCH, 1);
            }
        } else if (words.get(TOLD_LEAD) == NO_EVIDENCE && lead > NO_EVIDENCE / 2) {
            words.set(TOLD_LEAD, lead);
        }
    }
}
