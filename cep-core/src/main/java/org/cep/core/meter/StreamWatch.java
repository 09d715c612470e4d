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
import org.cep.core.keying.KeyTable;
import org.cep.core.keying.StreamTable;
import org.jspecify.annotations.Nullable;

/** Turns the meters of one direction into flows, and frees those that are no longer of use. Not for two threads at once. */
public final class StreamWatch {
    private static final long RATE_WINDOW_NANOS = 900_000_000;

    /** Measured from frame to frame, so that a slow heartbeat has a steady rate. */
    private record Rate(long frames, long atNanos, double perSecond) {}

    private final Meters meters;
    private final boolean sending;
    private final StreamHeader header = new StreamHeader();
    private Map<Meter, Rate> rates = new HashMap<>();
    private Map<Long, Long> expectedSinceNanos = new HashMap<>();

    public StreamWatch(Meters meters, boolean sending) {
        this.meters = meters;
        this.sending = sending;
    }

    /** Every metered stream, and those that the policy expects. With {@code forget}, silent ones start afresh. */
    public List<Flow> observe(KeyTable keys, boolean forget, long nowNanos) {
        Map<Boolean, List<Meter>> all =
                meters.all().stream().collect(Collectors.partitioningBy(m -> m.id == Traits.ofEnvelopes(m.sample)));
        Map<Long, List<Meter>> envelopes =
                all.getOrDefault(true, List.of()).stream().collect(Collectors.groupingBy(m -> m.sample.destination()));
        Map<Long, StreamTable.Entry> expected = expected(keys, forget, nowNanos);
        Map<Meter, Rate> earlier = rates;
        rates = new HashMap<>();
        List<Flow> flows = new ArrayList<>();
        Set<Long> reserved = new HashSet<>();
        for (Meter meter : all.getOrDefault(false, List.of())) {
            StreamTable.Entry entry = Traits.entry(keys, meter.sample, header);
            Flow flow = flow(keys, meter, entry, earlier.get(meter), envelopes, nowNanos);
            // After a change of policy, the stream's frames count under another id.
            if (meter.id != Traits.of(entry, meter.sample, header) || isOver(flow, forget)) {
                meters.remove(meter);
            } else {
                flows.add(flow);
                expected.remove(meter.id);
                reserved.add(Traits.ofEnvelopes(meter.sample));
            }
        }
        expected.values().forEach(entry -> flows.add(unseen(keys, entry, envelopes, nowNanos)));
        all.getOrDefault(true, List.of()).stream()
                .filter(meter -> !reserved.contains(meter.id) && !isRecent(meter.lastDrop(nowNanos)))
                .forEach(meters::remove);
        return flows;
    }

    private Map<Long, StreamTable.Entry> expected(KeyTable keys, boolean forget, long nowNanos) {
        Map<Long, StreamTable.Entry> expected = new HashMap<>();
        Map<Long, Long> since = new HashMap<>();
        for (StreamTable.Entry entry : keys.streams().entries()) {
            if (entry.listed() && isDue(entry)) {
                expected.put(entry.id(), entry);
                since.put(entry.id(), forget ? nowNanos : expectedSinceNanos.getOrDefault(entry.id(), nowNanos));
            }
        }
        expectedSinceNanos = since;
        return expected;
    }

    /** A stream between two IEDs behind this CEP never comes in from the bus. */
    private boolean isDue(StreamTable.Entry entry) {
        return entry.sending() != null ? sending : entry.subscribed() && !sending;
    }

    private Flow flow(
            KeyTable keys,
            Meter meter,
            StreamTable.@Nullable Entry entry,
            @Nullable Rate earlier,
            Map<Long, List<Meter>> envelopes,
            long nowNanos) {
        Frame sample = meter.sample;
        Meter.Reading reading = meter.read();
        boolean seen = reading.frames() > 0;
        long quiet = Math.max(0, nowNanos - reading.lastNanos());
        boolean flowing = seen && quiet <= Silence.limitNanos(sample.etherType(), reading);
        Rate rate = rate(earlier, reading);
        if (seen) {
            rates.put(meter, rate);
        }
        Optional<MacAddress> source = seen ? Optional.of(new MacAddress(reading.source())) : Optional.empty();
        boolean due = entry == null ? Silence.isKnown(reading) && !header.simulated() : isDue(entry);
        return new Flow(
                entry == null ? Traits.name(sample, header) : entry.policy().name(),
                sending,
                entry == null
                        ? new StreamAddress(sample.etherType(), new MacAddress(sample.destination()), header.appId())
                        : entry.policy().address(),
                Optional.ofNullable(entry),
                source,
                reading.sealed(),
                reading.frames(),
                flowing ? rate.perSecond : 0,
                seen ? OptionalLong.of(quiet) : OptionalLong.empty(),
                latest(Stream.concat(
                        meter.lastDrop(nowNanos).stream(),
                        wrappedDrops(keys, envelopes.get(sample.destination()), source, entry, nowNanos))),
                flowing ? Flow.State.FLOWING : seen ? Flow.State.SILENT : Flow.State.UNSEEN,
                due && !flowing && (seen || isOverdue(meter.id, nowNanos)));
    }

    private Flow unseen(KeyTable keys, StreamTable.Entry entry, Map<Long, List<Meter>> envelopes, long nowNanos) {
        StreamAddress address = entry.policy().address();
        return new Flow(
                entry.policy().name(),
                sending,
                address,
                Optional.of(entry),
                Optional.empty(),
                false,
                0,
                0,
                OptionalLong.empty(),
                latest(wrappedDrops(
                        keys, envelopes.get(address.destination().bits()), Optional.empty(), entry, nowNanos)),
                Flow.State.UNSEEN,
                isOverdue(entry.id(), nowNanos));
    }

    private boolean isOverdue(long stream, long nowNanos) {
        return nowNanos - expectedSinceNanos.getOrDefault(stream, nowNanos) > Silence.PATIENCE_NANOS;
    }

    /** Until a stream's source is known, any may be it but the devices of another CEP than its publisher's. */
    private static Stream<Flow.LastDrop> wrappedDrops(
            KeyTable keys,
            @Nullable List<Meter> toItsDestination,
            Optional<MacAddress> source,
            StreamTable.@Nullable Entry entry,
            long nowNanos) {
        return Stream.ofNullable(toItsDestination)
                .flatMap(List::stream)
                .flatMap(meter -> meter.lastDrop(nowNanos).stream())
                .filter(drop -> source.isPresent()
                        ? source.get().equals(drop.source())
                        : entry != null
                                && !(keys.stations().get(drop.source().bits()) instanceof KeyTable.Remote sender
                                        && !entry.publisher().equals(OptionalLong.of(sender.unit()))));
    }

    private static Optional<Flow.LastDrop> latest(Stream<Flow.LastDrop> drops) {
        return drops.min(Comparator.comparingLong(Flow.LastDrop::agoNanos));
    }

    private static Rate rate(@Nullable Rate earlier, Meter.Reading reading) {
        Rate from = earlier != null ? earlier : new Rate(1, reading.firstNanos(), 0);
        long span = reading.lastNanos() - from.atNanos;
        double perSecond = span > 0 ? (reading.frames() - from.frames) * 1e9 / span : 0;
        if (span >= RATE_WINDOW_NANOS) {
            return new Rate(reading.frames(), reading.lastNanos(), perSecond);
        }
        return from.frames == 1 ? new Rate(1, from.atNanos, perSecond) : from;
    }

    private static boolean isOver(Flow flow, boolean forget) {
        if (flow.state() == Flow.State.FLOWING || forget) {
            return flow.state() != Flow.State.FLOWING;
        }
        long memory = flow.lost() ? Silence.MEMORY_NANOS : Silence.PATIENCE_NANOS;
        return !(flow.lost() && flow.entry().isPresent())
                && flow.quietNanos().orElse(Long.MAX_VALUE) > memory
                && !isRecent(flow.lastDrop());
    }

    private static boolean isRecent(Optional<Flow.LastDrop> drop) {
        return drop.filter(last -> last.agoNanos() <= Silence.PATIENCE_NANOS).isPresent();
    }
}
