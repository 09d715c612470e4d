package org.cep.simulation;

import static org.cep.simulation.Clock.MILLI;
import static org.cep.simulation.Clock.NEVER;
import static org.cep.simulation.Clock.SECOND;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.cep.core.directory.Directory;
import org.cep.core.directory.StreamPolicy;

/** The promises about keys: who can ever read an encrypted frame, and that a key which is finished with is erased. */
final class Secrecy {
    /** The latest forced switch, with a tick and a worker's queue. */
    private static final long DISCARD = 3100 * MILLI;

    /** A heartbeat, the grace for frames on their way, and slack. */
    private static final long ERASURE = 2500 * MILLI;

    private final Simulation simulation;
    private final Clock clock;

    Secrecy(Simulation simulation) {
        this.simulation = simulation;
        clock = simulation.clock;
    }

    /** Judged at the end, since a key that is granted later opens a recording too. */
    void judge() {
        Map<ObservedKey, List<CepProcess>> readers = new HashMap<>();
        for (SentFrame sent : simulation.traffic.sent) {
            if (sent.key != null && sent.key.algorithm.encrypts()) {
                judge(sent, readers.computeIfAbsent(sent.key, ObservedKey::readers));
            }
        }
        simulation.ceps.stream().filter(cep -> cep.process != null).forEach(cep -> requireErased(cep.process));
    }

    private void judge(SentFrame sent, List<CepProcess> readers) {
        History<Directory> directory = sent.origin.directory;
        Directory earlier = directory.at(Math.max(sent.key.made, sent.left - DISCARD));
        StreamPolicy policy = sent.flow.policyIn(directory.at(sent.left)).orElse(null);
        boolean restricted = policy != null && isSettled(sent);
        for (CepProcess reader : readers) {
            long cepId = reader.cep.cepId;
            Directory known = directory.at(sent.left);
            String fault = null;
            if (reader.run.started > sent.left || !(known.byCepId(cepId).isPresent() || known.isRevoked(cepId))) {
                fault = "joined later";
            } else if (earlier.isRevoked(cepId)) {
                fault = "was revoked";
            } else if (sent.flow.target() != null && !sent.flow.target().equals(reader.cep.bay)) {
                fault = "is not its destination";
            } else if (restricted && !policy.subscribers().contains(reader.cep.bay.name)) {
                fault = "does not subscribe";
            }
            String why = fault;
            clock.require(why == null, () -> reader + " can read " + sent + " under the " + sent.key + ", but " + why);
        }
        simulation.count(
                restricted ? "encrypted frames kept to their subscribers" : "encrypted frames kept from newcomers");
    }

    /** A change of policy waits for a subscriber that is out of reach, or that refuses the next key's algorithm. */
    private boolean isSettled(SentFrame sent) {
        CepProcess from = sent.origin;
        long since = sent.left - Paths.RECOVERY;
        Directory directory = from.directory.at(sent.left);
        return simulation.enforcing
                && !simulation.hasRefusals
                && simulation.authority.restored == NEVER
                && from.cep.isTrusted()
                && from.directory.during(since, sent.left).count() == 1
                && simulation.ceps.stream()
                        .filter(cep -> directory.byCepId(cep.cepId).isPresent())
                        .allMatch(cep -> cep.distrusted > sent.left
                                && cep.ranThroughout(since - Paths.RECOVERY, sent.left)
                                && !simulation.paths.wasTroubled(
                                        from.cep.host, cep.host, since - Paths.RECOVERY, sent.left));
    }

    private void requireErased(CepProcess process) {
        long inUse = process.keysInUse();
        List<ObservedKey> kept = process.keyCopies.stream()
                .filter(copy -> copy.erased == NEVER)
                .map(copy -> copy.key)
                .toList();
        clock.require(kept.size() == inUse, () -> process + " uses " + inUse + " keys, and has not erased " + kept);
        for (ObservedKey key : kept) {
            CepProcess publisher = key.publisher;
            clock.require(
                    !process.directory.latest().isRevoked(publisher.cep.cepId),
                    () -> process + " keeps the " + key + " of the revoked " + publisher);
            clock.require(
                    key.retired > clock.now() - ERASURE
                            || !process.cep.isTrusted()
                            || !publisher.cep.isTrusted()
                            || !simulation.paths.inTouch(process.run, publisher.run, 5 * SECOND),
                    () -> process + " keeps the " + key + ", which " + publisher + " has finished with");
        }
    }
}
