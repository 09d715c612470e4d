package org.cep.appliance.kernel;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.cep.core.bypass.Side;
import org.cep.core.datapath.Bridge;
import org.cep.core.datapath.Direction;
import org.cep.core.datapath.VerdictCounts;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Verdict;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.cep.core.meter.KernelMeter;
import org.cep.core.table.ForwardingTable;
import org.cep.core.table.Lookup;
import org.cep.host.linux.KernelClock;

/** Moves what the kernel path has counted, metered and sampled into the bridge's own records, so that status has both. */
final class KernelCounts {
    private static final int MAX_SAMPLE = 1600;

    // struct meter, in words.
    private static final int FIRST_TIME = 0;
    private static final int LAST_TIME = 1;
    private static final int RHYTHM = 2;
    private static final int DROP_TIME = 4;
    private static final int FRAMES = 5;
    private static final int LIFETIME = 6;
    private static final int SOURCE = 7;
    private static final int SEALED = 8;
    private static final int DROPS = 9;
    private static final int DROP_SOURCE = 10;
    private static final int DROP_REASON = 11;
    private static final int METER_FRAME = 12;

    // struct sample, in words.
    private static final int SAMPLE_FIRST_TIME = 1;
    private static final int SAMPLE_TIME = 2;
    private static final int SAMPLE_VERDICTS = 3;
    private static final int SAMPLE_FRAME = 4;

    private record SampleKey(long side, long id) {}

    private final MappedWords shared;
    private final List<BpfMap> meters;
    private final BpfMap nameSamples;
    private final BpfMap trafficSamples;
    private final Lookup lookup = new Lookup();
    private final Map<SampleKey, Long> sampledSoFar = new HashMap<>();

    KernelCounts(Pins pins, MappedWords shared) {
        this.shared = shared;
        meters = List.of(pins.map("proven_meters"), pins.map("other_meters"));
        nameSamples = pins.map("name_samples");
        trafficSamples = pins.map("traffic_samples");
    }

    /** Counts the frames that were handed to an earlier process, or to none. Call it before the ports open. */
    long takeUnfinished(Side side) {
        MappedWords direction = Layout.direction(shared, side);
        long finished = IntStream.range(0, Layout.PENDING_SLOTS)
                .mapToLong(slot -> direction.take(Layout.FINISHED + slot))
                .sum();
        direction
                .slice(Layout.PENDING, Layout.FINISHED - Layout.PENDING)
                .memory()
                .fill((byte) 0);
        return Math.max(0, direction.take(Layout.HANDED_OVER) - finished);
    }

    /** Costs no system call. */
    void drainCounters(Bridge bridge) {
        long missed = shared.take(Layout.MISSED);
        bridge.outbound()
                .addFromKernel(
                        shared.take(Layout.SHARED_TAG_FRAMES),
                        missed == 0 ? Optional.empty() : Optional.of(new MacAddress(missed - 1)));
        for (Side side : Side.values()) {
            MappedWords words = Layout.direction(shared, side);
            Direction direction = bridge.from(side);
            for (int code = 1; code < Layout.FOR_PROCESS; code++) {
                drain(words, Layout.VERDICT_COUNTS, code, direction.counts());
                drain(words, Layout.SPARED_COUNTS, code, direction.spared());
            }
        }
    }

    /** For the thread that observes the meters. */
    void readMetersAndSamples(Bridge bridge) {
        ForwardingTable table = bridge.snapshots().table();
        for (Side side : Side.values()) {
            MappedWords words = Layout.direction(shared, side);
            Direction direction = bridge.from(side);
            List<KernelMeter> readings = new ArrayList<>();
            meters.forEach(map -> forEach(map, side, id -> readings.add(meter(id, map.value()))));
            direction
                    .meters()
                    .setFromKernel(
                            readings,
                            words.take(Layout.UNMETERED),
                            id -> meters.forEach(
                                    map -> map.at(Layout.code(side), id).remove()));
            forEach(nameSamples, side, _ -> {
                MemorySegment sample = nameSamples.value();
                direction
                        .meters()
                        .sightFromKernel(lookUp(sample, table), verdict(sample, 0), word(sample, SAMPLE_TIME));
                nameSamples.remove();
            });
            forEach(
                    trafficSamples,
                    side,
                    id -> readTrafficSample(new SampleKey(Layout.code(side), id), words, direction, table));
            for (int code = 1; code < Layout.FOR_PROCESS; code++) {
                long unsampled = words.take(Layout.VERDICT_COUNTS + code * Layout.COUNT_WORDS + Layout.UNSAMPLED);
                if (unsampled > 0) {
                    direction.samples().addUnsampled(Layout.verdict(code), unsampled);
                }
            }
        }
    }

    /** A sample is removed only once its frames have paused, so that none is counted in it meanwhile. */
    private void readTrafficSample(SampleKey key, MappedWords words, Direction direction, ForwardingTable table) {
        MemorySegment sample = trafficSamples.value();
        long fresh = word(sample, 0) - sampledSoFar.getOrDefault(key, 0L);
        if (fresh > 0) {
            sampledSoFar.put(key, word(sample, 0));
            Drop spared = verdictCode(sample, 1) == 0 ? null : (Drop) verdict(sample, 1);
            direction
                    .samples()
                    .recordFromKernel(
                            lookUp(sample, table),
                            verdict(sample, 0),
                            spared,
                            fresh,
                            word(sample, SAMPLE_FIRST_TIME),
                            word(sample, SAMPLE_TIME));
        } else if (KernelClock.rawNanos() - word(sample, SAMPLE_TIME) > 1_000_000_000 && trafficSamples.remove()) {
            sampledSoFar.remove(key);
            words.getAndAdd(Layout.VERDICT_COUNTS + verdictCode(sample, 0) * Layout.COUNT_WORDS + Layout.SAMPLES, -1);
        }
    }

    private static void drain(MappedWords words, int counts, int code, VerdictCounts into) {
        int at = counts + code * Layout.COUNT_WORDS;
        long frames = words.take(at);
        if (frames > 0) {
            into.addFromKernel(Layout.verdict(code), frames, words.get(at + Layout.LAST_SOURCE));
        }
    }

    /** Gives the reader each id of this side, with the map on its entry. */
    private static void forEach(BpfMap map, Side side, LongConsumer reader) {
        for (MemorySegment key : map.keys()) {
            if (word(key, 0) == Layout.code(side) && map.at(key).find()) {
                reader.accept(word(key, 1));
            }
        }
    }

    private static KernelMeter meter(long id, MemorySegment meter) {
        byte[] first = frame(meter, METER_FRAME);
        return new KernelMeter(
                id,
                new Frame().wrap(first, first.length),
                word(meter, FRAMES),
                word(meter, FIRST_TIME),
                word(meter, LAST_TIME),
                word(meter, RHYTHM),
                word(meter, LIFETIME),
                word(meter, SOURCE),
                word(meter, SEALED) != 0,
                word(meter, DROPS) == 0
                        ? Optional.empty()
                        : Optional.of(new KernelMeter.LastDrop(
                                (Drop) Layout.verdict(word(meter, DROP_REASON)),
                                word(meter, DROP_SOURCE),
                                word(meter, DROP_TIME))));
    }

    private Lookup lookUp(MemorySegment sample, ForwardingTable table) {
        byte[] frame = frame(sample, SAMPLE_FRAME);
        return lookup.of(table, frame, frame.length);
    }

    /** A length, and the first bytes of a frame. The others are zeros. */
    private static byte[] frame(MemorySegment entry, int at) {
        byte[] frame = new byte[(int) word(entry, at)];
        MemorySegment.copy(entry, JAVA_BYTE, (at + 1L) * Long.BYTES, frame, 0, Math.min(frame.length, MAX_SAMPLE));
        return frame;
    }

    private static Verdict verdict(MemorySegment sample, int which) {
        return Layout.verdict(verdictCode(sample, which));
    }

    private static int verdictCode(MemorySegment sample, int which) {
        return sample.getAtIndex(JAVA_INT, 2L * SAMPLE_VERDICTS + which);
    }

    private static long word(MemorySegment entry, int index) {
        return entry.getAtIndex(JAVA_LONG, index);
    }
}
