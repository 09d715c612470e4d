package org.cep.core.keying;

import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.cep.core.alarm.Alarm;
import org.cep.core.control.CloneGuard;
import org.cep.core.handshake.AuthorityConnection;
import org.cep.core.handshake.Peer;
import org.cep.core.keys.LocalCep;

/** The alarms for a bus that is put together wrongly: a cloned CEP, a path that is open one way, MTUs that differ. */
final class PeerFaults {
    private PeerFaults() {}

    static Stream<Alarm> of(
            LocalCep self, AuthorityConnection authority, Collection<Peer> peers, int busMtu, long nowNanos) {
        return Stream.of(
                        ownClone(self, authority, peers, nowNanos).stream(),
                        peers.stream().flatMap(peer -> of(self, peer, nowNanos)),
                        smallestMtu(peers, busMtu).stream())
                .flatMap(alarms -> alarms);
    }

    /** Whether this is why a connection is down. Nothing authenticates a refusal, so it only ever chooses an alarm. */
    static boolean isRefusalOfClone(String outage) {
        return outage.contains(CloneGuard.REFUSAL);
    }

    private static Optional<Alarm> ownClone(
            LocalCep self, AuthorityConnection authority, Collection<Peer> peers, long nowNanos) {
        String name = self.membership().name();
        boolean refused = Stream.concat(
                        Stream.of(authority.connection()), peers.stream().map(Peer::connection))
                .flatMap(connection -> connection.outage(nowNanos).stream())
                .anyMatch(PeerFaults::isRefusalOfClone);
        return authority
                .cloneAt(nowNanos)
                .map(other -> "this one is served, and the one at " + other + " is refused")
                .or(() -> refused ? Optional.of("this one is refused") : Optional.empty())
                .map(which -> cloned(name, ": " + which).about(name));
    }

    private static Stream<Alarm> of(LocalCep self, Peer peer, long nowNanos) {
        String name = peer.binding().name();
        if (peer.isCloned(nowNanos)) {
            return Stream.of(cloned(name, "").about(name, name));
        }
        return peer.onlyAnswers(nowNanos)
                ? Stream.of(new Alarm(
                                Alarm.Kind.PEER_ONE_WAY,
                                name + " answers, but does not get through to this CEP at " + self.control())
                        .about(name, name))
                : Stream.empty();
    }

    private static Alarm cloned(String name, String which) {
        return new Alarm(Alarm.Kind.CEP_CLONED, "two CEPs run as " + name + ", as from a cloned SD card" + which);
    }

    private static Optional<Alarm> smallestMtu(Collection<Peer> peers, int busMtu) {
        return peers.stream()
                .filter(peer -> peer.busMtu() < busMtu)
                .min(Comparator.comparingInt(Peer::busMtu))
                .map(peer -> new Alarm(
                        Alarm.Kind.MTU_MISMATCH,
                        "the bus port of " + peer.binding().name() + " has an MTU of " + peer.busMtu()
                                + ", and this CEP's has " + busMtu));
    }
}
