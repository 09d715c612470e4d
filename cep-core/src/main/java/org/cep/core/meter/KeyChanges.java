package org.cep.core.meter;

import java.util.HashMap;
import java.util.Map;
import org.cep.core.directory.Binding;
import org.cep.core.table.ForwardingTable;
import org.cep.core.table.Source;

/**
 * Tells the frames that are refused while keys are first exchanged from replayed ones. Both have no key, or a counter from
 * before the grant; but the former stop as soon as the publisher's keys are held.
 */
final class KeyChanges {
    /** For frames that were on their way when the grant came. */
    private static final long SETTLING_NANOS = 1_000_000_000L;

    /** The latest run of a publisher's whose keys are held, and when that was first seen. */
    private record Keyed(long rank, long sinceNanos) {}

    private Map<Long, Keyed> keyed = Map.of();
    private ForwardingTable table = ForwardingTable.EMPTY;

    void observe(ForwardingTable current, long nowNanos) {
        table = current;
        Map<Long, Keyed> now = new HashMap<>();
        for (Binding peer : table.names().directory().bindings()) {
            peer.devices().stream().findFirst().ifPresent(device -> {
                if (table.source(device.bits()) instanceof Source.Remote remote) {
                    remote.keys().stream()
                            .mapToLong(key -> key.run().rank())
                            .max()
                            .ifPresent(rank -> {
                                Keyed before = keyed.get(peer.cepId());
                                now.put(
                                        peer.cepId(),
                                        before != null && before.rank == rank ? before : new Keyed(rank, nowNanos));
                            });
                }
            });
        }
        keyed = now;
    }

    /** Whether its source address is bound to a peer by now. A new CEP's frames can outrun the directory. */
    boolean isOfAPeer(FrameSample sample) {
        return table.source(sample.frame().source()) instanceof Source.Remote;
    }

    /** Whether the keys of the CEP that has the sample's source address had settled by its last frame. */
    boolean hadSettled(FrameSample sample) {
        Keyed publisher = table.source(sample.frame().source()) instanceof Source.Remote remote
                ? keyed.get(remote.cepId())
                : null;
        return publisher != null && sample.lastNanos() - publisher.sinceNanos > SETTLING_NANOS;
    }
}
