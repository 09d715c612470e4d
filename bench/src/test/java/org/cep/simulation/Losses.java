package org.cep.simulation;

import static org.cep.simulation.Clock.MILLI;
import static org.cep.simulation.Clock.NEVER;
import static org.cep.simulation.Clock.SECOND;

import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.cep.core.control.Timing;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Stage;
import org.jspecify.annotations.Nullable;

/**
 * The promise that no frame is lost because of us. A frame is owed between two CEPs that run and are not revoked, if
 * their directories call for it. One that is owed and missed needs a row of "Lost frames" in docs/security.md.
 */
final class Losses {
    static final String DELIVERED = "frames delivered";
    static final String NOT_OWED = "frames not owed: ";
    static final String EXCUSED = "frames excused: ";
    static final String BY_THE_BUS = EXCUSED + "the bus lost, reordered or delayed it";

    /** The longest that a frame is with the workers at both ends. */
    private static final long WORKERS = 40 * MILLI;

    /** The longest that a unicast frame waits for a first key, and the wake that ends the wait. */
    private static final long KEY_WAIT = 700 * MILLI;

    private static final int GENERATIONS_AHEAD = 3;

    private final Simulation simulation;

    Losses(Simulation simulation) {
        this.simulation = simulation;
    }

    void judge() {
        for (SentFrame sent : simulation.traffic.sent) {
            for (Bay bay : simulation.bays) {
                SentFrame.Outcome outcome = sent.at(bay);
                if (outcome.delivered) {
                    simulation.count(DELIVERED);
                } else if (sent.flow.isFor(bay)) {
                    String reason = reason(sent, bay, outcome);
                    simulation.clock.require(
                            reason != null,
                            () -> "bay " + bay + " lost " + sent + "; " + sent.verdict + " under " + sent.key
                                    + ", then " + outcome.verdict);
                    simulation.count(reason);
                }
            }
        }
    }

    private @Nullable String reason(SentFrame sent, Bay bay, SentFrame.Outcome outcome) {
        CepProcess from = sent.origin;
        CepProcess to = outcome.receiver;
        long left = sent.hasLeft() ? sent.left : sent.at + (sent.flow.target() != null ? KEY_WAIT : WORKERS);
        long landed = left + Math.min(outcome.delay, Bus.MAX_DELAY) + WORKERS;
        if ((to == null ? !outcome.bare || outcome.metStoppedCep : to.run.ended() <= landed)
                || (from != null && !sent.hasLeft() && from.run.ended() <= landed)) {
            return NOT_OWED + "a CEP was down";
        }
        if (Stream.of(from, to).anyMatch(process -> process != null && process.cep.distrusted <= landed)) {
            return NOT_OWED + "a CEP was revoked";
        }
        long since = owedSince(sent, bay, to, landed);
        if (since > sent.at) {
            return NOT_OWED + "a directory did not call for it";
        }
        // Its age counts from when it reached its publisher, so a wait for a first key leaves the bus less time.
        long keyWait = sent.hasLeft() ? Math.max(0, sent.left - sent.at - WORKERS / 2) : 0;
        if (outcome.lost || (outcome.delay > 0 && (keyWait + outcome.delay > Bus.MAX_DELAY || outcome.overtaken))) {
            return BY_THE_BUS;
        }
        return from == null || to == null || sent.flow.isBypassed() ? null : excuse(sent, to, since, landed);
    }

    /** A retrofit owes every frame from the start, whoever has a CEP. Only a restart begins that afresh. */
    private long owedSince(SentFrame sent, Bay bay, @Nullable CepProcess to, long landed) {
        CepProcess from = sent.origin;
        if (simulation.kind == Simulation.Kind.RETROFIT) {
            return sent.flow.reaches(bay, simulation.authority.directory.latest())
                    ? Math.max(restarted(from), restarted(to))
                    : NEVER;
        }
        Predicate<Directory> owed =
                directory -> directory.byCepId(from.cep.cepId).isPresent()
                        && directory.byCepId(to.cep.cepId).isPresent()
                        && sent.flow.reaches(bay, directory);
        return owed.test(sent.directory)
                ? Math.max(from.directory.since(owed, landed), to.directory.since(owed, landed))
                : NEVER;
    }

    /** Each excuse ends once the two have been in touch since its cause. */
    private @Nullable String excuse(SentFrame sent, CepProcess to, long since, long landed) {
        CepProcess from = sent.origin;
        long inTouch = simulation.paths.lastInTouch(from.cep.host, to.cep.host, sent.hasLeft() ? sent.left : landed);
        boolean apart = simulation.paths.wasTroubled(from.cep.host, to.cep.host, inTouch, landed);
        inTouch = Math.min(inTouch, sent.at - Paths.KEYING);
        boolean waited = sent.flow.target() != null && (!sent.hasLeft() || sent.left > sent.at + WORKERS);
        if (!sent.hasLeft() && !waited) {
            return null;
        }
        if (wasRefused(sent, to, inTouch, landed)) {
            return EXCUSED + "its algorithm was refused";
        }
        if (sent.key != null && sent.key.wasHeld(to, sent.at) && !waited) {
            return null;
        }
        if (since > inTouch && !hadKeys(sent, to, since)) {
            return EXCUSED + (apart ? "no keys yet, and out of reach" : "no keys yet, in the first second");
        }
        if (!apart) {
            return null;
        }
        if (sent.key == null) {
            return !waited && stoppedAdmittingPlain(to, inTouch, landed)
                    ? EXCUSED + "it enforces, and its publisher was out of reach"
                    : null;
        }
        if (wasForced(from, inTouch, sent.left)) {
            return EXCUSED + "out of reach at a forced switch";
        }
        return missedGenerations(sent, to) ? EXCUSED + "out of reach for over three generations" : null;
    }

    /** Whether an earlier frame of the flow was delivered under a key. */
    private static boolean hadKeys(SentFrame sent, CepProcess to, long since) {
        return Stream.iterate(sent.previous, each -> each != null && each.at >= since, each -> each.previous)
                .anyMatch(each -> each.key != null && each.at(to.cep.bay).delivered && each.key.wasHeld(to, each.at));
    }

    /** Whether the receiver refused its algorithm, or lacks its key and refused one that the publisher has only just left. */
    private boolean wasRefused(SentFrame sent, CepProcess to, long from, long until) {
        Set<String> algorithms = new HashSet<>();
        Stream.ofNullable(sent.key).forEach(key -> algorithms.add(key.algorithm.name()));
        if (sent.key == null || !sent.key.wasHeld(to, sent.at) || sent.left > sent.at + WORKERS) {
            simulation.keys.keys().stream()
                    .filter(key -> key.publisher.equals(sent.origin) && key.made <= until && key.retired > from)
                    .forEach(key -> algorithms.add(key.algorithm.name()));
        }
        return to.cep
                .configuration
                .during(from, until)
                .anyMatch(each -> !Collections.disjoint(each.refused(), algorithms));
    }

    private static boolean stoppedAdmittingPlain(CepProcess to, long inTouch, long landed) {
        long overdue = landed - 5 * SECOND;
        return inTouch < overdue
                && to.directory
                        .during(overdue, landed)
                        .anyMatch(directory -> directory
                                .byCepId(to.cep.cepId)
                                .filter(own -> own.stage() == Stage.ENFORCE)
                                .isPresent());
    }

    /** Whether the publisher gave up a key within that span, near its usage limit or after a revocation under encryption. */
    private boolean wasForced(CepProcess publisher, long from, long until) {
        return simulation.keys.keys().stream()
                .filter(key -> key.publisher.equals(publisher) && key.retired > from && key.retired <= until + WORKERS)
                .anyMatch(key -> key.framesSealed >= key.algorithm.frameLimit() / 4 * 3
                        || (key.algorithm.encrypts()
                                && revocations(publisher, key.retired - Timing.DISCARD_NANOS + MILLI)
                                        > revocations(publisher, key.made)));
    }

    private static boolean missedGenerations(SentFrame sent, CepProcess to) {
        return sent.key.generation > GENERATIONS_AHEAD
                && Stream.iterate(sent.key.previous, key -> key != null, key -> key.previous)
                        .filter(key -> key.wasHeld(to, sent.left))
                        .anyMatch(key -> sent.key.generation - key.generation > GENERATIONS_AHEAD);
    }

    private static int revocations(CepProcess process, long time) {
        return process.directory.at(time).revocations().size();
    }

    private static long restarted(@Nullable CepProcess process) {
        return process == null || process.run.equals(process.cep.runs.getFirst()) ? -NEVER : process.run.started;
    }
}
