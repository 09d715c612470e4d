package org.cep.core.meter;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.core.directory.StreamAddress;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.cep.core.frame.StreamHeader;
import org.cep.core.table.ForwardingTable;
import org.cep.core.table.Lookup;
import org.cep.core.table.Source;
import org.cep.core.table.StreamRow;
import org.jspecify.annotations.Nullable;

/** Turns the meters of one direction into flows, and frees those that are no longer of use. Not for two threads at once. */
public final class StreamWatch {

    private final Meters meters;
    private final boolean sending;
    private final Lookup lookup = new Lookup();
    private final StreamHeader header = lookup.header();
    private Map<Long, Rate> rates = new HashMap<>();
    private Map<Long, Long> expectedSinceNanos = new HashMap<>();

    public StreamWatch(Meters meters, boolean sending) {
        this.meters = meters;
        this.sending = sending;
    }

    /** Every metered stream, and those that the policy expects. With {@code forget}, silent ones start afresh. */
    public List<Flow> observe(ForwardingTable table, boolean forget, long nowNanos) {
        Map<Boolean, List<Meter>> all = meters.all().stream()
                .collect(Collectors.partitioningBy(m -> m.id == StreamTraits.ofEnvelopes(m.sample)));
        List<Meter> envelopes = all.getOrDefault(true, List.of());
        WrappedDrops wrapped = new WrappedDrops(table, envelopes, nowNanos);
        Map<Long, StreamRow> expected = expected(table, forget, nowNanos);
        Map<Long, Rate> earlier = rates;
        rates = new HashMap<>();
        List<Flow> flows = new ArrayList<>();
        Set<Long> reserved = new HashSet<>();
        for (Meter meter : all.getOrDefault(false, List.of())) {
            StreamRow entry = StreamTraits.row(lookup.of(table, meter.sample.bytes(), meter.sample.length()));
            Flow flow = flow(meter, entry, earlier.get(meter.id), wrapped, nowNanos);
            // After a change of policy, the stream's frames count under another id.
            if (meter.id != StreamTraits.of(lookup) || isOver(flow, forget) || hasChangedSides(flow, table)) {
                meters.remove(meter);
            } else {
                flows.add(flow);
                expected.remove(meter.id);
                flow.source()
                        .ifPresent(source ->
                                reserved.add(StreamTraits.ofEnvelopes(meter.sample.destination(), source.bits())));
            }
        }
        expected.values().forEach(entry -> flows.add(unseen(entry, wrapped, nowNanos)));
        envelopes.stream()
                .filter(meter -> !reserved.contains(meter.id) && !isRecent(meter.lastDrop(nowNanos)))
                .forEach(meters::remove);
        return flows;
    }

    private Map<Long, StreamRow> expected(ForwardingTable table, boolean forget, long nowNanos) {
        Map<Long, StreamRow> expected = new HashMap<>();
        Map<Long, Long> since = new HashMap<>();
        for (StreamRow entry : table.streams().rows()) {
            if (isDue(entry)) {
                expected.put(entry.id(), entry);
                since.put(entry.id(), forget ? nowNanos : expectedSinceNanos.getOrDefault(entry.id(), nowNanos));
            }
        }
        expectedSinceNanos = since;
        return expected;
    }

    /** A stream between two IEDs behind this CEP never comes in from the bus. */
    private boolean isDue(StreamRow entry) {
        return entry.route() != null ? sending : entry.subscribed() && !sending;
    }

    private Flow flow(
            Meter meter, @Nullable StreamRow entry, @Nullable Rate earlier, WrappedDrops wrapped, long nowNanos) {
        Frame sample = meter.sample;
        Meter.Reading reading = meter.read();
        boolean seen = reading.frames() > 0;
        long quiet = Math.max(0, nowNanos - reading.lastNanos());
        boolean flowing = seen && quiet <= SilenceLimits.limitNanos(sample.etherType(), reading);
        Rate rate = Rate.after(earlier, reading);
        if (seen) {
            rates.put(meter.id, rate);
        }
        Optional<MacAddress> source = seen ? Optional.of(new MacAddress(reading.source())) : Optional.empty();
        boolean due = entry == null ? SilenceLimits.isKnown(reading) && !header.simulated() : isDue(entry);
        return new Flow(
                entry == null
                        ? StreamTraits.name(sample, header)
                        : entry.policy().name(),
                sending,
                entry == null
                        ? new StreamAddress(sample.etherType(), new MacAddress(sample.destination()), header.appId())
                        : entry.policy().address(),
                Optional.ofNullable(entry),
                source,
                reading.sealed(),
                meter.isInKernel(),
                reading.frames(),
                flowing ? rate.perSecond() : 0,
                seen ? OptionalLong.of(quiet) : OptionalLong.empty(),
                latest(Stream.concat(
                        meter.lastDrop(nowNanos).stream(),
                        source.map(known -> wrapped.between(sample.destination(), known))
                                .orElseGet(() -> Stream.ofNullable(entry).flatMap(wrapped::maybeOf)))),
                flowing ? Flow.State.FLOWING : seen ? Flow.State.SILENT : Flow.State.UNSEEN,
                due && !flowing && (seen || isOverdue(meter.id, nowNanos)));
    }

    private Flow unseen(StreamRow entry, WrappedDrops wrapped, long nowNanos) {

        return new Flow(
                entry.policy().name(),
                sending,
                entry.policy().address(),
                Optional.of(entry),
                Optional.empty(),
                false,
                false,
                0,
                0,
                OptionalLong.empty(),
                latest(wrapped.maybeOf(entry)),
                Flow.State.UNSEEN,
                isOverdue(entry.id(), nowNanos));
    }

    private boolean isOverdue(long stream, long nowNanos) {
        return nowNanos - expectedSinceNanos.getOrDefault(stream, nowNanos) > SilenceLimits.PATIENCE_NANOS;
    }

    private static Optional<Flow.LastDrop> latest(Stream<Flow.LastDrop> drops) {
        return drops.min(Comparator.comparingLong(Flow.LastDrop::agoNanos));
    }

    /** What a port heard before a cable was moved is not missing there now. */
    private boolean hasChangedSides(Flow flow, ForwardingTable table) {
        return flow.state() == Flow.State.SILENT
                && flow.source()
                        .map(source -> table.source(source.bits()))
                        .filter(source -> sending ? source instanceof Source.Remote : source instanceof Source.Own)
                        .isPresent();
    }

    private static boolean isOver(Flow flow, boolean forget) {
        if (flow.state() == Flow.State.FLOWING || forget) {
            return flow.state() != Flow.State.FLOWING;
        }
        long memory = flow.lost() ? SilenceLimits.MEMORY_NANOS : SilenceLimits.PATIENCE_NANOS;
        return !(flow.lost() && flow.entry().isPresent())
                && flow.quietNanos().orElse(Long.MAX_VALUE) > memory
                && !isRecent(flow.lastDrop());
    }

    private static boolean isRecent(Optional<Flow.LastDrop> drop) {
        return drop.filter(last -> last.agoNanos() <= SilenceLimits.PATIENCE_NANOS)
                .isPresent();
    }
}
