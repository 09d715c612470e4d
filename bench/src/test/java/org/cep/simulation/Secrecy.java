package org.cep.simulation;

import org.cep.core.directory.Directory;
import org.cep.core.directory.StreamPolicy;

import static org.cep.simulation.Clock.MILLI;
import static org.cep.simulation.Clock.NEVER;
import static org.cep.simulation.Clock.SECOND;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The promises about keys: who can ever read an encrypted frame, and that a key which is finished with is erased. */
final class Secrecy {
    /** The latest forced switch, with a tick and a worker's queue. */
    private static final long DISCARD = 3100 * MILLI;

    /** A heartbeat, the grace for frames on their way, and slack. */
    private static final long ERASURE = 2500 * MILLI;

    private final World world;
    private final Clock clock;

    Secrecy(World world) {
        this.world = world;
        clock = world.clock;
    }

    /** Judged at the end, since a key that is granted later opens a recording too. */
    void judge() {
        Map<ObservedKey, List<Cep>> readers = new HashMap<>();
        for (Sent sent : world.traffic.sent) {
            if (sent.key != null && sent.key.algorithm.encrypts()) {
                judge(sent, readers.computeIfAbsent(sent.key, ObservedKey::readers));
            }
        }
        world.boxes.stream().filter(box -> box.cep != null).forEach(box -> requireErased(box.cep));
    }

    private void judge(Sent sent, List<Cep> readers) {
        History<Directory> directory = sent.origin.directory;
        Directory earlier = directory.at(Math.max(sent.key.made, sent.left - DISCARD));
        StreamPolicy policy = sent.flow.policyIn(directory.at(sent.left)).orElse(null);
        boolean restricted = policy != null && isSettled(sent);
        for (Cep reader : readers) {
            long cepId = reader.box.cepId;
            Directory known = directory.at(sent.left);
            String fault = null;
            if (reader.life.started > sent.left || !(known.byCepId(cepId).isPresent() || known.isRevoked(cepId))) {
                fault = "joined later";
            } else if (earlier.isRevoked(cepId)) {
                fault = "was revoked";
            } else if (sent.flow.target() != null && !sent.flow.target().equals(reader.box.bay)) {
                fault = "is not its destination";
            } else if (restricted && !policy.subscribers().contains(reader.box.bay.name)) {
                fault = "does not subscribe";
            }
            String why = fault;
            clock.require(why == null, () -> reader + " can read " + sent + " under the " + sent.key + ", but " + why);
        }
        world.count(restricted ? "encrypted frames kept to their subscribers" : "encrypted frames kept from newcomers");
    }

    /** A change of policy waits for a subscriber that is out of reach, or that refuses the next key's algorithm. */
    private boolean isSettled(Sent sent) {
        Cep from = sent.origin;
        long since = sent.left - Paths.RECOVERY;
        Directory directory = from.directory.at(sent.left);
        return world.enforcing
                && !world.choosy
                && world.authority.restored == NEVER
                && from.box.isWanted()
                && from.directory.during(since, sent.left).count() == 1
                && world.boxes.stream()
                        .filter(box -> directory.byCepId(box.cepId).isPresent())
                        .allMatch(box -> box.disowned > sent.left
                                && box.ranThroughout(since - Paths.RECOVERY, sent.left)
                                && !world.paths.wasTroubled(
                                        from.box.host, box.host, since - Paths.RECOVERY, sent.left));
    }

    private void requireErased(Cep cep) {
        long inUse = cep.keysInUse();
        List<ObservedKey> kept = cep.keyCopies.stream()
                .filter(copy -> copy.erased == NEVER)
                .map(copy -> copy.key)
                .toList();
        clock.require(kept.size() == inUse, () -> cep + " uses " + inUse + " keys, and has not erased " + kept);
        for (ObservedKey key : kept) {
            Cep publisher = key.publisher;
            clock.require(
                    !cep.directory.latest().isRevoked(publisher.box.cepId),
                    () -> cep + " keeps the " + key + " of the revoked " + publisher);
            clock.require(
                    key.retired > clock.now() - ERASURE
                            || !cep.box.isWanted()
                            || !publisher.box.isWanted()
                            || !world.paths.inTouch(cep.life, publisher.life, 5 * SECOND),
                    () -> cep + " keeps the " + key + ", which " + publisher + " has finished with");
        }
    }
}
