package org.cep.simulation;

import static org.cep.simulation.Clock.MILLI;
import static org.cep.simulation.Clock.NEVER;
import static org.cep.simulation.Clock.SECOND;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.cep.core.control.Timing;
import org.cep.core.directory.Directory;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.wire.Bytes;
import org.jspecify.annotations.Nullable;

/** The promises about what must never happen to a frame, checked as each one leaves a CEP. */
final class Deliveries {
    private static final long DISCARD = 2 * SECOND;

    /** A frame that was let in may still be with the worker for this long. */
    private static final long WORKER = 100 * MILLI;

    private record Line(Bay bay, Flow flow, @Nullable Box origin) {}

    private final World world;
    private final Clock clock;
    private final Map<Line, Integer> lastSerials = new HashMap<>();

    Deliveries(World world) {
        this.world = world;
        clock = world.clock;
    }

    void left(Sent sent, boolean sealed) {
        clock.require(sent.flow.etherType() != Flow.BANNED, () -> sent + " passed a rule that drops it");
        clock.require(
                sealed ? !sent.flow.isBypassed() : sent.flow.isBypassed() || !world.enforcing,
                () -> sent + (sealed ? " was sealed" : " left unsealed"));
        if (!sealed) {
            return;
        }
        TrafficKey key = sent.keys.getLast();
        Directory known = sent.origin.directory.at(Math.max(key.made, clock.now() - DISCARD));
        for (Cep holder : key.holders.keySet()) {
            clock.require(
                    !known.isRevoked(holder.box.cepId),
                    () -> sent + " is under the " + key + " of the revoked " + holder);
            clock.require(
                    sent.flow.target() == null || sent.flow.target().equals(holder.box.bay),
                    () -> sent + " is under a key that " + holder + " holds too");
        }
        if (sent.flow.isStream() && world.enforcing) {
            requireLeastPrivilege(sent, key);
        }
    }

    void delivered(Cep by, byte[] frame) {
        int serial = Flow.serialIn(frame, frame.length);
        Flow imitated = world.busAttacker.imitated(serial);
        if (imitated != null) {
            clock.require(
                    lately(by)
                            .anyMatch(directory -> imitated.policyIn(directory).isEmpty()),
                    () -> by + " delivered another CEP's imitation of " + imitated);
            return;
        }
        clock.require(
                serial >= 0
                        && serial < world.traffic.sent.size()
                        && Arrays.equals(frame, world.traffic.sent.get(serial).bytes),
                () -> by + " delivered a false or altered frame: " + Bytes.of(frame));
        Sent sent = world.traffic.sent.get(serial);
        Bay bay = by.box.bay;
        clock.note(() -> by + " delivers frame " + serial);
        if (!by.box.isInItsBay() || bay.equals(sent.flow.source())) {
            return;
        }
        if (world.enforcing && !sent.flow.isBypassed()) {
            clock.require(
                    sent.flow.isFor(bay) && lately(by).anyMatch(directory -> sent.flow.reaches(bay, directory)),
                    () -> by + " delivered " + sent + ", which is not for its device");
            clock.require(
                    !by.directory.latest().isRevoked(sent.origin.box.cepId),
                    () -> by + " delivered " + sent + ", which it knows to be revoked");
        }
        received(bay, sent);
    }

    /** The device has got the frame, through a CEP or straight from the bus. */
    void received(Bay bay, Sent sent) {
        if (!sent.flow.isFor(bay)) {
            return;
        }
        clock.require(!sent.at(bay).delivered, () -> "bay " + bay + " got " + sent + " twice");
        sent.at(bay).delivered = true;
        if (sent.flow.isStream()) {
            // A stolen box and its spare send the same stream, and no order holds between them.
            Box origin = world.theme == World.Theme.RETROFIT ? null : sent.origin.box;
            Line line = new Line(bay, sent.flow, origin);
            int last = lastSerials.merge(line, sent.serial, Math::max);
            if (last > sent.serial) {
                boolean allowed = outlivedItsKindOfKey(sent, world.traffic.sent.get(last), bay);
                clock.require(allowed, () -> "bay " + bay + " got " + sent + " after frame " + last);
                world.count("frames out of order across a change of kind of key");
            }
            for (Sent earlier : world.traffic.sent.subList(0, sent.serial).reversed()) {
                if (earlier.at <= sent.at - SECOND) {
                    break;
                }
                earlier.at(bay).overtaken |= earlier.flow.equals(sent.flow);
            }
        }
    }

    /** A stated limit: a stream that has left one kind of key has no order with the next, while the old key lives. */
    private boolean outlivedItsKindOfKey(Sent late, Sent successor, Bay bay) {
        if (world.theme != World.Theme.POLICY_AND_FAULTS || !Collections.disjoint(late.keys, successor.keys)) {
            return false;
        }
        Cep from = late.origin;
        // The successor may come from a later run of the publisher, which has seen more.
        long kinds = Stream.concat(
                        from.directory.during(0, successor.at), successor.origin.directory.during(0, successor.at))
                .map(directory -> late.flow.policyIn(directory).map(policy -> hasCopies(policy, directory)))
                .distinct()
                .count();
        boolean told = from.life.isAlive()
                && !world.paths.wasTroubled(from.box.host, bay.box.host, late.at - Paths.RECOVERY, clock.now());
        // Once the receiver has unlisted the stream, it takes the group key's frames again, a withheld one among them.
        boolean unlisted = late.flow.policyIn(bay.box.cep.directory.latest()).isEmpty();
        return kinds > 1 && (!told || unlisted || clock.now() - successor.at < Timing.RETIRE_NANOS + 2 * WORKER);
    }

    private static boolean hasCopies(StreamPolicy policy, Directory directory) {
        return policy.pairwise()
                && policy.subscribers().stream()
                        .anyMatch(ied -> directory.byIed(ied).isPresent());
    }

    /** A change of policy may wait for a subscriber that is out of reach, so this only holds while none is. */
    private void requireLeastPrivilege(Sent sent, TrafficKey key) {
        Cep from = sent.origin;
        long settled = clock.now() - Paths.RECOVERY;
        StreamPolicy policy = sent.flow.policyIn(from.directory.latest()).orElse(null);
        if (policy == null
                || from.directory.during(settled, clock.now()).count() > 1
                || world.choosy
                || world.authority.restored != NEVER
                || !from.box.isWanted()
                || !world.boxes.stream()
                        .filter(from::knows)
                        .allMatch(box -> box.isWanted()
                                && box.cep != null
                                && world.paths.inTouch(from.life, box.cep.life, 2 * Paths.RECOVERY))) {
            return;
        }
        List<String> holders = key.holders.keySet().stream()
                .map(holder -> holder.box.bay.name)
                .distinct()
                .toList();
        clock.require(
                policy.subscribers().containsAll(holders) && (!policy.pairwise() || holders.size() <= 1),
                () -> sent + " is under the " + key + ", which " + holders + " hold");
        world.count("frames checked for least privilege");
    }

    private Stream<Directory> lately(Cep cep) {
        return cep.directory.during(clock.now() - WORKER, clock.now());
    }
}
