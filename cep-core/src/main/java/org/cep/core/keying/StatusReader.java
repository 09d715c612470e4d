package org.cep.core.keying;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.cep.core.alarm.Alarm;
import org.cep.core.control.Message;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.envelope.OpeningKey;
import org.cep.core.handshake.AuthorityConnection;
import org.cep.core.handshake.HandshakeContext;
import org.cep.core.handshake.Peer;
import org.cep.core.keying.KeyingStatus.PeerStatus;
import org.cep.core.keys.KeyStatus;
import org.cep.core.keys.LocalCep;
import org.cep.core.keys.OwnKeys;
import org.cep.core.plan.Plan;
import org.cep.core.session.RedialingConnection;

/** Reads the control plane's status, alarms included, from its parts. */
final class StatusReader {
    /** Less doubt about a peer's clock than this is what any busy network gives. */
    private static final long ORDINARY_DOUBT_NANOS = 250_000_000;

    private final HandshakeContext context;
    private final AuthorityConnection authority;
    private final Peers peers;
    private final OwnKeys ownKeys;

    // The stored directory may lack peers, so the authority gets one chance to say so before we call ourselves keyed.
    private boolean informed;

    StatusReader(HandshakeContext context, AuthorityConnection authority, Peers peers, OwnKeys ownKeys) {
        this.context = context;
        this.authority = authority;
        this.peers = peers;
        this.ownKeys = ownKeys;
    }

    /** @param awaited the peers that keep the table from following the plan */
    KeyingStatus read(Set<Long> awaited, long nowNanos) {
        Directory directory = context.replica().directory();
        List<PeerStatus> states =
                peers.all().stream().map(peer -> status(peer, nowNanos)).toList();
        informed |= authority.connection().hasFailed() || authority.confirmsOurDirectory();
        boolean bound = directory.byCepId(context.self().cepId()).isPresent();
        List<KeyStatus> keys = Stream.concat(
                        ownKeys.status(
                                cepId -> directory
                                        .byCepId(cepId)
                                        .map(Binding::name)
                                        .orElse(""),
                                nowNanos),
                        peers.all().stream()
                                .flatMap(peer ->
                                        peer.held().status(peer.binding().name(), nowNanos)))
                .toList();
        List<Alarm> alarms = ownAlarms(bound, nowNanos);
        PeerFaults.of(context.self(), authority, peers.all(), context.busMtu(), nowNanos)
                .forEach(alarms::add);
        boolean behind = context.replica().isSurelyBehind(nowNanos);
        Set<Long> overdue = ownKeys.overdue(nowNanos);
        Set<Long> late = peers.overdueSerial() == directory.serial() ? awaited : Set.of();
        Map<Long, String> refused = refusedAlgorithms();
        for (Peer peer : peers.all()) {
            String name = peer.binding().name();
            List<Alarm> about = new ArrayList<>();
            connectionAlarm(peer.connection(), Alarm.Kind.PEER_UNREACHABLE, name + " at ", nowNanos)
                    .map(alarm -> peer.calls(nowNanos)
                            ? alarm.saying(alarm.detail()
                                    + "; its connection to this CEP works, so the fault is in one direction")
                            : alarm)
                    .ifPresent(about::add);
            if (refused.containsKey(peer.cepId())) {
                about.add(new Alarm(
                        Alarm.Kind.ALGORITHM_REFUSED, name + " does not accept " + refused.get(peer.cepId())));
            }
            if (overdue.contains(peer.cepId())) {
                about.add(new Alarm(Alarm.Kind.REKEY_OVERDUE, name + " has not confirmed the next key"));
            }
            if (late.contains(peer.cepId())) {
                about.add(new Alarm(Alarm.Kind.CHANGE_PENDING, "a change of stage or policy waits for " + name));
            }
            if (doubtNanos(peer, nowNanos)
                    > Math.max(ORDINARY_DOUBT_NANOS, context.plan().maxDelayNanos())) {
                about.add(new Alarm(
                        Alarm.Kind.DELAY_LIMIT_WIDENED,
                        "frames from " + name + " may get in at over twice protection.max-delay"));
            }
            about.forEach(alarm -> alarms.add(alarm.about(name, name)));
        }
        return new KeyingStatus(
                bound && informed && !behind && states.stream().allMatch(peer -> peer.sending() && peer.receiving()),
                directory.serial(),
                authority.connection().isUp(),
                authority.connection().wireVersion(),
                ownKeys.rekeys(),
                context.self().signer().identity(),
                states,
                keys,
                alarms);
    }

    private PeerStatus status(Peer peer, long nowNanos) {
        return new PeerStatus(
                peer.binding().name(),
                peer.binding().control(),
                peer.connection().isUp(),
                context.subscribers().isServed(peer.cepId()),
                peer.held().isKeyed(context.self().cepId()),
                peer.kem(),
                peer.binding().identity().algorithm(),
                peer.connection().wireVersion(),
                context.plan().maxDelayNanos() + doubtNanos(peer, nowNanos));
    }

    private List<Alarm> ownAlarms(boolean bound, long nowNanos) {
        LocalCep self = context.self();
        List<Alarm> alarms = new ArrayList<>();
        if (!bound) {
            alarms.add(new Alarm(Alarm.Kind.REVOKED, self.membership().name() + " was revoked or replaced"));
        }
        context.replica().alarm(nowNanos).ifPresent(alarms::add);
        connectionAlarm(authority.connection(), Alarm.Kind.AUTHORITY_UNREACHABLE, "", nowNanos)
                .ifPresent(alarm -> {
                    alarms.add(alarm);
                    self.credentials()
                            .next()
                            .ifPresent(next -> alarms.add(new Alarm(
                                    Alarm.Kind.IDENTITY_OUTDATED,
                                    "the new " + next.identity().algorithm()
                                            + " key waits for the authority to bind it")));
                });
        context.algorithms()
                .alarms(context.plan().keys().values().stream()
                        .map(key -> key.algorithm().name()))
                .forEach(alarms::add);
        return alarms;
    }

    private static Optional<Alarm> connectionAlarm(
            RedialingConnection connection, Alarm.Kind unreachable, String name, long nowNanos) {
        return connection
                .outage(nowNanos)
                .filter(why -> !PeerFaults.isRefusalOfClone(why))
                .map(why -> connection.wireVersion() == Message.VERSION
                        ? new Alarm(unreachable, name + why)
                        : new Alarm(Alarm.Kind.WIRE_VERSION, (name.isEmpty() ? "the authority at " : name) + why));
    }

    /** For each peer, a planned algorithm that it is entitled to and does not accept. */
    private Map<Long, String> refusedAlgorithms() {
        Map<Long, String> refused = new HashMap<>();
        for (Plan.KeyPlan key : context.plan().keys().values()) {
            key.subscribers().stream()
                    .filter(cepId -> !context.subscribers().accepts(cepId, key.algorithm()))
                    .forEach(cepId -> refused.putIfAbsent(cepId, key.algorithm().name()));
        }
        return refused;
    }

    /** For a moment after a peer's restart, frames of its last run are still judged by that run's clock. */
    private static long doubtNanos(Peer peer, long nowNanos) {
        long doubt =
                peer.held().clock().map(clock -> clock.doubtNanos(nowNanos)).orElse(0L);
        for (OpeningKey key : peer.held().keys()) {
            doubt = Math.max(doubt, key.run().clock().doubtNanos(nowNanos));
        }
        return doubt;
    }
}
