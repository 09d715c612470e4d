package org.cep.simulation;

import static org.cep.simulation.Clock.MILLI;
import static org.cep.simulation.Clock.SECOND;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.cep.core.directory.Directory;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Verdict;
import org.cep.core.plan.Protection;
import org.cep.core.wire.Bytes;
import org.jspecify.annotations.Nullable;

/** The promises about what must never happen to a frame, checked as each one leaves a CEP. */
final class Deliveries {
    private static final long MAX_DELAY = Protection.DEFAULT_MAX_DELAY.toNanos();

    /** What a clock that drifts makes of a few seconds. */
    private static final long DRIFT = MILLI;

    /** A frame that was let in may still be with the worker for this long. */
    private static final long WORKER = 100 * MILLI;

    private record Line(Bay bay, Flow flow, @Nullable Cep origin) {}

    private final Simulation simulation;
    private final Clock clock;
    private final Map<Line, Integer> lastSerials = new HashMap<>();

    Deliveries(Simulation simulation) {
        this.simulation = simulation;
        clock = simulation.clock;
    }

    void left(SentFrame sent, boolean sealed) {
        clock.require(sent.flow.etherType() != Flow.BANNED, () -> sent + " passed a rule that drops it");
        clock.require(
                sealed ? !sent.flow.isBypassed() : sent.flow.isBypassed() || !simulation.enforcing,
                () -> sent + (sealed ? " was sealed" : " left unsealed"));
    }

    /** A CEP has been handed a genuine frame. */
    void judged(CepProcess by, SentFrame sent, Verdict verdict) {
        clock.require(
                verdict != Drop.BAD_TAG && verdict != Drop.BAD_SUBSCRIBER_TAG && verdict != Drop.MALFORMED,
                () -> by + " calls " + sent + " " + verdict);
        if (verdict == Drop.STALE) {
            clock.require(
                    clock.now() - sent.at > MAX_DELAY - DRIFT / 10, () -> by + " calls the fresh " + sent + " stale");
            simulation.count("stale frames dropped");
        }
    }

    void delivered(CepProcess by, byte[] frame) {
        int serial = Flow.serialIn(frame, frame.length);
        Flow imitated = simulation.busAttacker.imitated(serial);
        if (imitated != null) {
            clock.require(
                    lately(by)
                            .anyMatch(directory -> imitated.policyIn(directory).isEmpty()),
                    () -> by + " delivered another CEP's imitation of " + imitated);
            return;
        }
        clock.require(
                serial >= 0
                        && serial < simulation.traffic.sent.size()
                        && Arrays.equals(frame, simulation.traffic.sent.get(serial).bytes),
                () -> by + " delivered a false or altered frame: " + Bytes.of(frame));
        SentFrame sent = simulation.traffic.sent.get(serial);
        Bay bay = by.cep.bay;
        clock.note(() -> by + " delivers frame " + serial);
        if (!by.cep.isInItsBay() || bay.equals(sent.flow.source())) {
            return;
        }
        if (simulation.enforcing && !sent.flow.isBypassed()) {
            clock.require(
                    sent.flow.isFor(bay) && lately(by).anyMatch(directory -> sent.flow.reaches(bay, directory)),
                    () -> by + " delivered " + sent + ", which is not for its device");
            clock.require(
                    !by.directory.latest().isRevoked(sent.origin.cep.cepId),
                    () -> by + " delivered " + sent + ", which it knows to be revoked");
            long age = clock.now() - sent.at;
            if (age > MAX_DELAY) {
                long limit = by.delayLimit(sent.origin.cep);
                clock.require(
                        age <= limit + DRIFT,
                        () -> by + " delivered " + sent + ", and shows a limit of " + Clock.show(limit));
                simulation.count("frames delivered within a widened limit");
            }
        }
        received(bay, sent);
    }

    /** The device has got the frame, through a CEP or straight from the bus. */
    void received(Bay bay, SentFrame sent) {
        if (!sent.flow.isFor(bay)) {
            return;
        }
        clock.require(!sent.at(bay).delivered, () -> "bay " + bay + " got " + sent + " twice");
        sent.at(bay).delivered = true;
        if (sent.flow.isStream()) {
            // A stolen CEP and its spare send the same stream, and no order holds between them.
            Cep origin = simulation.kind == Simulation.Kind.RETROFIT ? null : sent.origin.cep;
            Line line = new Line(bay, sent.flow, origin);
            int last = lastSerials.merge(line, sent.serial, Math::max);
            clock.require(last == sent.serial, () -> "bay " + bay + " got " + sent + " after frame " + last);
            for (SentFrame earlier :
                    simulation.traffic.sent.subList(0, sent.serial).reversed()) {
                if (earlier.at <= sent.at - SECOND) {
                    break;
                }
                earlier.at(bay).overtaken |= earlier.flow.number() == sent.flow.number();
            }
        }
    }

    private Stream<Directory> lately(CepProcess process) {
        return process.directory.during(clock.now() - WORKER, clock.now());
    }
}
