package org.cep.core.keying;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.keying.KeyingStatus.KeyStatus;
import org.cep.core.keying.KeyingStatus.PeerStatus;

/** Reads the control plane's status, alarms included, from its parts. */
final class StatusReader {
    private final LocalCep self;
    private final DirectoryReplica replica;
    private final RedialingConnection authority;
    private final Peers peers;
    private final OwnKeys ownKeys;
    private final Staging staging;
    // The stored directory may lack peers, so the authority gets one chance to say so before we call ourselves keyed.
    private boolean informed;

    StatusReader(
            LocalCep self,
            DirectoryReplica replica,
            RedialingConnection authority,
            Peers peers,
            OwnKeys ownKeys,
            Staging staging) {
        this.self = self;
        this.replica = replica;
        this.authority = authority;
        this.peers = peers;
        this.ownKeys = ownKeys;
        this.staging = staging;
    }

    KeyingStatus read(EffectiveAlgorithms terms, long nowNanos) {
        Directory directory = replica.directory();
        List<PeerStatus> states = peers.all().stream().map(this::status).toList();
        informed |= authority.hasFailed()
                || authority
                        .established()
                        .filter(session -> session.theirSerial() > 0 && session.theirSerial() <= directory.serial())
                        .isPresent();
        boolean bound = directory.byCepId(self.cepId()).isPresent();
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
        terms.alarms(ownKeys.algorithmsPlanned()).forEach(alarms::add);
        alarms.addAll(peerAlarms(nowNanos));
        return new KeyingStatus(
                bound && informed && states.stream().allMatch(peer -> peer.sending() && peer.receiving()),
                directory.serial(),
                authority.isUp(),
                ownKeys.rekeys(),
                self.signer().identity(),
                states,
                keys,
                alarms);
    }

    private PeerStatus status(Peer peer) {
        return new PeerStatus(
                peer.binding().name(),
                peer.binding().control(),
                peer.call().isUp(),
                ownKeys.serves(peer.cepId()),
                peer.held().isKeyed(self.cepId()),
                peer.kem(),
                peer.binding().identity().algorithm());
    }

    private List<Alarm> ownAlarms(boolean bound, long nowNanos) {
        List<Alarm> alarms = new ArrayList<>();
        if (!bound) {
            alarms.add(new Alarm(Alarm.Kind.REVOKED, self.membership().name() + " was revoked or replaced"));
        }
        replica.alarm().ifPresent(alarms::add);
        authority.outage(nowNanos).ifPresent(why -> {
            alarms.add(new Alarm(Alarm.Kind.AUTHORITY_UNREACHABLE, why));
            self.credentials()
                    .next()
                    .ifPresent(next -> alarms.add(new Alarm(
                            Alarm.Kind.IDENTITY_OUTDATED,
                            "the new " + next.identity().algorithm() + " key waits for the authority to bind it")));
        });
        return alarms;
    }

    private List<Alarm> peerAlarms(long nowNanos) {
        List<Alarm> alarms = new ArrayList<>();
        BiConsumer<Alarm.Kind, String> raise = (kind, detail) -> alarms.add(new Alarm(kind, detail));
        Set<Long> overdue = ownKeys.overdue(nowNanos);
        Set<Long> awaited = staging.awaited(nowNanos);
        for (Peer peer : peers.all()) {
            String name = peer.binding().name();
            peer.call()
                    .outage(nowNanos)
                    .ifPresent(why -> raise.accept(Alarm.Kind.PEER_UNREACHABLE, name + " at " + why));
            ownKeys.refusedBy(peer.cepId())
                    .ifPresent(algorithm ->
                            raise.accept(Alarm.Kind.ALGORITHM_REFUSED, name + " does not accept " + algorithm));
            if (overdue.contains(peer.cepId())) {
                raise.accept(Alarm.Kind.REKEY_OVERDUE, name + " has not confirmed the next key");
            }
            if (awaited.contains(peer.cepId())) {
                raise.accept(Alarm.Kind.CHANGE_PENDING, "a change of stage or policy waits for " + name);
            }
        }
        return alarms;
    }
}
