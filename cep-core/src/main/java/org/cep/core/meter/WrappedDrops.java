package org.cep.core.meter;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.cep.core.frame.MacAddress;
import org.cep.core.table.ForwardingTable;
import org.cep.core.table.Source;
import org.cep.core.table.StreamRow;

/** The latest drops of wrapped envelopes, which show no more of their stream than its two addresses. */
final class WrappedDrops {
    private final ForwardingTable table;
    private final Map<Long, List<Flow.LastDrop>> byDestination = new HashMap<>();

    WrappedDrops(ForwardingTable table, List<Meter> meters, long nowNanos) {
        this.table = table;
        for (Meter meter : meters) {
            meter.lastDrop(nowNanos)
                    .ifPresent(drop -> byDestination
                            .computeIfAbsent(meter.sample.destination(), _ -> new ArrayList<>())
                            .add(drop));
        }
    }

    Stream<Flow.LastDrop> between(long destination, MacAddress source) {
        return to(destination).filter(drop -> drop.source().equals(source));
    }

    /** Until a stream's source is known, any may be it but the devices of another CEP than its publisher's. */
    Stream<Flow.LastDrop> maybeOf(StreamRow stream) {
        return to(stream.policy().address().destination().bits())
                .filter(drop -> !(table.source(drop.source().bits()) instanceof Source.Remote sender)
                        || stream.publisher().equals(OptionalLong.of(sender.cepId())));
    }

    private Stream<Flow.LastDrop> to(long destination) {
        return byDestination.getOrDefault(destination, List.of()).stream();
    }
}
