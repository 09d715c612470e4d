package org.cep.core.keying;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.cep.core.control.Timing;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Stage;
import org.cep.core.envelope.OpeningKey;
import org.cep.core.handshake.Peer;
import org.cep.core.keys.OwnKeys;
import org.cep.core.plan.Plan;
import org.cep.core.session.DelayedSerial;
import org.cep.core.table.PeerProgress;

/** The other CEPs on the bus, and how far each has followed us. */
final class Peers implements PeerProgress {
    private final Map<Long, Peer> byCepId = new LinkedHashMap<>();
    private final DelayedSerial overdue = new DelayedSerial(Timing.SILENCE_NANOS);

    /** Makes the set match the plan. */
    void follow(Plan plan, OwnKeys ownKeys, Function<Binding, Peer> meet, long nowNanos) {
        overdue.note(plan.directory().serial(), nowNanos);
        for (Peer peer : List.copyOf(all())) {
            if (!plan.multicast().audience().cepIds().contains(peer.cepId())) {
                byCepId.remove(peer.cepId());
                peer.close();
            }
        }
        for (Plan.PeerPlan planned : plan.peers()) {
            Binding binding = planned.binding();
            Peer peer = byCepId.computeIfAbsent(binding.cepId(), _ -> meet.apply(binding));
            // In monitor it may have been out of its cable, so that its windows lack frames which its device has had.
            // And whoever had its old identity key could have been granted our keys.
            if ((peer.binding().stage() == Stage.MONITOR && binding.stage() != Stage.MONITOR)
                    || !peer.binding().identity().equals(binding.identity())) {
                ownKeys.outdate(peer.cepId());
            }
            peer.rebind(binding, nowNanos);
        }
    }

    /** Returns whether a directory has become overdue. */
    boolean tick(long nowNanos) {
        all().forEach(peer -> peer.tick(nowNanos));
        return overdue.advance(nowNanos);
    }

    Collection<Peer> all() {
        return byCepId.values();
    }

    Optional<Peer> find(long cepId) {
        return Optional.ofNullable(byCepId.get(cepId));
    }

    @Override
    public long agreedSerial(long cepId) {
        Peer peer = byCepId.get(cepId);
        return peer == null ? Long.MAX_VALUE : peer.agreedSerial();
    }

    @Override
    public long overdueSerial() {
        return overdue.get();
    }

    @Override
    public List<OpeningKey> keysFrom(long cepId) {
        return requireNonNull(byCepId.get(cepId)).held().keys();
    }
}
