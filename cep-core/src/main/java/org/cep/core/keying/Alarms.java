package org.cep.core.keying;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads the control plane's alarms from its state. */
final class Alarms {
    private final List<Alarm> found = new ArrayList<>();
    private final long nowNanos;

    Alarms(long nowNanos) {
        this.nowNanos = nowNanos;
    }

    Alarms ofSelf(Self self, Replica replica, Call authority) {
        if (replica.directory().byUnit(self.unit()).isEmpty()) {
            add(Alarm.Kind.REVOKED, self.membership().name() + " was revoked or replaced");
        }
        replica.alarm().ifPresent(found::add);
        authority.outage(nowNanos).ifPresent(why -> {
            add(Alarm.Kind.AUTHORITY_UNREACHABLE, why);
            self.credentials()
                    .next()
                    .ifPresent(next -> add(
                            Alarm.Kind.IDENTITY_OUTDATED,
                            "the new " + next.identity().algorithm() + " key waits for the authority to bind it"));
        });
        return this;
    }

    Alarms ofTerms(Terms terms, OwnKeys ownKeys) {
        terms.alarms(ownKeys.algorithmsPlanned()).forEach(found::add);
        return this;
    }

    Alarms ofPeers(Peers peers, OwnKeys ownKeys, Staging staging) {
        Set<Long> overdue = ownKeys.overdue(nowNanos);
        Set<Long> awaited = staging.awaited(nowNanos);
        for (Peer peer : peers.all()) {
            String name = peer.binding().name();
            peer.call().outage(nowNanos).ifPresent(why -> add(Alarm.Kind.PEER_UNREACHABLE, name + " at " + why));
            ownKeys.refusedBy(peer.unit())
                    .ifPresent(algorithm -> add(Alarm.Kind.ALGORITHM_REFUSED, name + " does not accept " + algorithm));
            if (overdue.contains(peer.unit())) {
                add(Alarm.Kind.REKEY_OVERDUE, name + " has not confirmed the next key");
            }
            if (awaited.contains(peer.unit())) {
                add(Alarm.Kind.CHANGE_PENDING, "a change of stage or policy waits for " + name);
            }
        }
        return this;
    }

    List<Alarm> list() {
        return found;
    }

    private void add(Alarm.Kind kind, String detail) {
        found.add(new Alarm(kind, detail));
    }
}
