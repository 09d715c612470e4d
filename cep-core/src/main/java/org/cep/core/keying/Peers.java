package org.cep.core.keying;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.function.Function;
import org.cep.core.control.Timing;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Stage;
import org.cep.core.envelope.OpeningKey;
import org.cep.core.handshake.Peer;
import org.cep.core.keys.OwnKeys;
import org.cep.core.plan.Plan;
import org.cep.core.session.DelayedSerial;
import org.cep.core.table.ForwardingTable;
import org.cep.core.table.PeerProgress;

/** The other CEPs on the bus, and how far each has followed us. */
final class Peers implements PeerProgress {
    /**
     * Ticks come later when the control thread is busy, so this also bounds the handshakes that are under way. Were all
     * to start together on a large bus, they would run out of time together, and so would the heartbeats behind them.
     */
    static final int HANDSHAKES_PER_TICK = 32;

    private final Map<Long, Peer> byCepId = new LinkedHashMap<>();
    private final SequencedSet<Peer> waiting = new LinkedHashSet<>();
    private final DelayedSerial overdue = new DelayedSerial(Timing.SILENCE_NANOS);

    // Nothing is dialled before the first tick.
    private int startedSinceTick = HANDSHAKES_PER_TICK;

    /** Makes the set match the plan. */
    void follow(Plan plan, OwnKeys ownKeys, Function<Binding, Peer> meet, long nowNanos) {
        overdue.note(plan.directory().serial(), nowNanos);
        for (Peer peer : List.copyOf(all())) {
            if (!plan.multicast().audience().cepIds().contains(peer.cepId())) {
                byCepId.remove(peer.cepId());
                waiting.remove(peer);
                peer.close();
            }
        }
        for (Plan.PeerPlan planned : plan.peers()) {
            Binding binding = planned.binding();
            Peer peer = byCepId.computeIfAbsent(binding.cepId(), _ -> meet.apply(binding));
            // In monitor it may have been out of its cable, so that its windows lack frames which its device has had.

            if (peer.binding().stage() == Stage.MONITOR && binding.stage() != Stage.MONITOR) {
                ownKeys.outdateUsed(peer.cepId());
            }
            // Whoever had its old identity key could have been granted our keys.
            if (!peer.binding().identity().equals(binding.identity())) {
                ownKeys.outdate(peer.cepId());
            }
            peer.rebind(binding, nowNanos);
        }
    }

    /** Returns whether a directory has become overdue. */
    boolean tick(long nowNanos) {
        all().forEach(peer -> peer.tick(nowNanos));
        startedSinceTick = 0;

        startHandshakes(nowNanos);
        return overdue.advance(nowNanos);
    }

    /** The data threads have a new table. */
    void catchUp(long nowNanos) {
        all().forEach(peer -> peer.catchUp(nowNanos));
        startHandshakes(nowNanos);
    }

    /** First come, first served, so that peers which never answer cannot keep the others waiting. */
    private void startHandshakes(long nowNanos) {
        for (Peer peer : all()) {
            if (peer.wantsHandshake(nowNanos)) {
                waiting.add(peer);
            }
        }
        while (startedSinceTick < HANDSHAKES_PER_TICK && !waiting.isEmpty()) {
            Peer peer = waiting.removeFirst();
            if (peer.wantsHandshake(nowNanos)) {
                startedSinceTick++;
                peer.startHandshake(nowNanos);
            }
        }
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
    public int smallestBusMtu() {
        return all().stream().mapToInt(Peer::busMtu).min().orElse(ForwardingTable.UNKNOWN_MTU);
    }

    @Override
    public List<OpeningKey> keysFrom(long cepId) {
        return requireNonNull(byCepId.get(cepId)).held().keys();
    }
}
