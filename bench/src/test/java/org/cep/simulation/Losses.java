package org.cep.simulation;

import static org.cep.simulation.Clock.MILLI;
import static org.cep.simulation.Clock.NEVER;
import static org.cep.simulation.Clock.SECOND;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cep.core.directory.Directory;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.envelope.Drop;
import org.jspecify.annotations.Nullable;

/** The promise that no frame is lost because of us: each one that a device missed needs one of the excuses below. */
final class Losses {
    /** The slowest bus, and a worker at each end. */
    private static final long FLIGHT = Bus.MAX_DELAY + 100 * MILLI;

    private static final long FIRST_KEYS = SECOND;

    /** A beat to announce a directory, a beat to confirm it, and the grace for frames on their way. */
    private static final long HANDOVER = 3200 * MILLI;

    private final World world;

    Losses(World world) {
        this.world = world;
    }

    void judge() {
        for (Sent sent : world.traffic.sent) {
            for (Bay bay : world.bays) {
                Sent.Fate fate = sent.at(bay);
                if (fate.delivered) {
                    world.count("frames delivered");
                } else if (sent.flow.isFor(bay)) {
                    String excuse = excuse(sent, bay, fate);
                    world.clock.require(
                            excuse != null,
                            () -> "bay " + bay + " lost " + sent + "; " + sent.verdict + " under " + sent.keys
                                    + ", then " + fate.verdict);
                    world.count("frames excused: " + excuse);
                }
            }
        }
    }

    private @Nullable String excuse(Sent sent, Bay bay, Sent.Fate fate) {
        if (world.theme == World.Theme.RETROFIT) {
            return sent.flow.reaches(bay, world.authority.directory.latest())
                    ? null
                    : "a directory did not call for it";
        }
        Cep from = sent.origin;
        Cep to = fate.receiver;
        boolean mayWait = sent.flow.target() != null;
        long landed = sent.hasLeft() ? sent.left + FLIGHT : sent.at + (mayWait ? SECOND : FLIGHT);
        // Of a pairwise stream, only other subscribers' copies may have come back from the worker.
        boolean ownCopyLeft = sent.hasLeft() && fate.verdict != Drop.NOT_SUBSCRIBED;
        if (to == null || to.life.ended() <= landed || (!ownCopyLeft && from.life.ended() <= landed)) {
            return "a box was down";
        }
        if (Math.min(from.box.disowned, to.box.disowned) <= landed) {
            return "a box was revoked";
        }
        if (fate.spoiled || (fate.delayed && fate.overtaken)) {
            return "the wire lost it";
        }
        if (sent.flow.isBypassed() || (!sent.hasLeft() && !mayWait)) {
            return null;
        }
        Predicate<Directory> owed =
                directory -> directory.byCepId(from.box.cepId).isPresent()
                        && directory.byCepId(to.box.cepId).isPresent()
                        && sent.flow.reaches(bay, directory);
        long since = Math.max(from.directory.since(owed, landed), to.directory.since(owed, landed));
        return since > sent.at ? "a directory did not call for it" : keyExcuse(sent, to, since, landed);
    }

    private @Nullable String keyExcuse(Sent sent, Cep to, long since, long landed) {
        Cep from = sent.origin;
        boolean apart = world.paths.wasTroubled(
                from.box.host, to.box.host, sent.at - Paths.RECOVERY, sent.hasLeft() ? sent.left : landed);
        if (wasRefused(sent, to.box, apart ? 0 : sent.at - FIRST_KEYS, landed)) {
            return "its algorithm was refused";
        }

        // A removed subscriber has rightly erased any key that it once held.
        if (sent.at(to.box.bay).verdict == Drop.NO_KEY && isLeavingThePolicy(sent, to.box.bay)) {
            return "its stream was leaving the policy";
        }
        if (sent.keyHeldBy(to).isPresent()) {
            return null;
        }
        Optional<TrafficKey> lastHeld = Stream.iterate(
                        sent, each -> each != null && each.at >= since, each -> each.previous)
                .flatMap(each -> each.keyHeldBy(to).stream())
                .findFirst();
        if (lastHeld.isEmpty() && isLeavingThePolicy(sent, to.box.bay)) {
            return "its stream was leaving the policy";
        }
        if (lastHeld.isEmpty()) {
            // A stream that returns to the policy before it had quite left gives its new subscribers a first key then.
            long listed = from.directory.since(
                    directory -> sent.flow.policyIn(directory).isPresent(), sent.at);
            return sent.at < (listed <= sent.at ? Math.max(since, listed) : since) + FIRST_KEYS
                    ? "the first second"
                    : apart ? "first keys could not get through" : null;
        }
        return apart && (wasForced(from, lastHeld.get(), sent.left) || lostSubscriber(sent, lastHeld.get()))
                ? "unreachable at a forced switch"
                : null;
    }

    /** Whether the receiver refused its algorithm, or one that the sender may only just have left. */
    private boolean wasRefused(Sent sent, Box to, long from, long until) {
        Set<String> algorithms = new HashSet<>();
        sent.keys.forEach(key -> algorithms.add(key.algorithm.name()));
        if (!sent.hasLeft()
                // Losing a holder can change which algorithm the most accept.
                || world.boxes.stream().anyMatch(box -> box.disowned >= from && box.disowned <= until)
                || world.boxes.stream()
                        .anyMatch(box -> box.configuration.during(from, until).count() > 1)) {
            sent.origin.box.configuration.during(0, until).forEach(each -> algorithms.addAll(each.algorithms()));
        }
        return to.configuration.during(from, until).anyMatch(each -> !Collections.disjoint(each.refused(), algorithms));
    }

    /** A stream that is taken out of the policy stays closed to others until its subscribers have all heard. */
    private boolean isLeavingThePolicy(Sent sent, Bay bay) {
        Cep from = sent.origin;
        long unlisted =
                from.directory.since(directory -> sent.flow.policyIn(directory).isEmpty(), sent.at);
        if (unlisted == NEVER || sent.flow.reaches(bay, from.directory.at(unlisted - 1))) {
            return false;
        }
        long recently = sent.at - Paths.RECOVERY - HANDOVER;
        return from.directory.during(sent.at - HANDOVER, sent.at).count() > 1
                || world.authority.restored < sent.at
                || world.boxes.stream()
                        .filter(box ->
                                from.directory.at(sent.at).byCepId(box.cepId).isPresent())
                        .anyMatch(box -> world.paths.wasTroubled(from.box.host, box.host, recently, sent.at)
                                || box.lives.stream()
                                        .noneMatch(life -> life.started < recently && life.ended() > sent.at));
    }

    private static boolean lostSubscriber(Sent sent, TrafficKey key) {
        List<List<String>> subscribers = sent.origin
                .directory
                .during(key.made, sent.left)
                .flatMap(directory -> sent.flow.policyIn(directory).stream())
                .map(StreamPolicy::subscribers)
                .toList();
        return IntStream.range(1, subscribers.size())
                .anyMatch(i -> !subscribers.get(i).containsAll(subscribers.get(i - 1)));
    }

    /** Whether a revocation or a usage limit has called for a switch since this key was made. */
    private boolean wasForced(Cep owner, TrafficKey key, long until) {
        Directory before = owner.directory.at(key.made);
        Directory after = owner.directory.at(until);
        return key.holders.keySet().stream().anyMatch(holder -> after.isRevoked(holder.box.cepId))
                || after.revocations().size() > before.revocations().size()
                || world.keys.keys().stream()
                        .anyMatch(later -> later.owner.equals(owner)
                                && later.made >= key.made
                                && later.lastCounter + 1 >= later.algorithm.frameLimit() / 4 * 3);
    }
}
