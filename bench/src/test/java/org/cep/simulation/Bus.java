package org.cep.simulation;

import static org.cep.simulation.Clock.MICRO;
import static org.cep.simulation.Clock.MILLI;
import static org.cep.simulation.Clock.SECOND;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Envelope;
import org.cep.core.envelope.Verdict;
import org.cep.core.frame.Frame;
import org.cep.core.frame.StreamHeader;
import org.jspecify.annotations.Nullable;

/** The process bus. It floods every frame to every CEP, in order unless it is set to lose, repeat or delay some. */
final class Bus {
    /** The longest that it delays a frame which must still be delivered: max-delay, less time for the workers. */
    static final long MAX_DELAY = 210 * MILLI;

    private static final long LATENCY = 50 * MICRO;
    private static final byte[] PRP_TRAILER = {0, 1, (byte) 0xA0, 0, (byte) 0x88, (byte) 0xFB};

    /** Delays all that one CEP seals on its way to another, by {@code delay} at once or creeping up to it. */
    private record Hold(Cep from, Cep to, long start, long until, long delay, boolean creeps) {
        long at(long now) {
            return now >= until ? 0 : creeps ? (long) ((double) delay * (now - start) / (until - start)) : delay;
        }
    }

    private final Simulation simulation;
    private final List<Hold> holds = new ArrayList<>();
    private final Frame view = new Frame();
    private final Envelope envelope = new Envelope();
    private final boolean stripsTags;
    private final boolean addsTrailers;

    /** One frame in this many is mishandled; 0 for none. */
    int faultOdds;

    Bus(Simulation simulation) {
        this.simulation = simulation;
        stripsTags = simulation.enforcing && simulation.random.oneIn(4);
        addsTrailers = simulation.enforcing && simulation.random.oneIn(4);
    }

    void send(@Nullable CepProcess from, byte[] frame) {
        boolean sealed = envelope.wrap(view.wrap(frame, frame.length));
        SentFrame sent = simulation.traffic.sent.get(
                sealed ? simulation.keys.serialIn(frame) : Flow.serialIn(frame, frame.length));
        simulation.clock.require(frame.length <= (view.hasVlanTag() ? 1518 : 1514), () -> sent + " outgrew the MTU");
        sent.left = simulation.clock.now();
        byte[] wire = frame;
        if (sealed) {
            sent.key = simulation.keys.keyOf(from, envelope);
            simulation.clock.note(
                    () -> "frame " + sent.serial + " leaves as " + envelope.counter() + " of " + sent.key);
            wire = switched(frame, view.hasVlanTag());
            simulation.busAttacker.record(sent, wire);
        }
        simulation.deliveries.left(sent, sealed);
        for (Bay bay : simulation.bays) {
            // A device with no CEP reads a readable envelope, and ignores a wrapped one.
            if (bay.bare && (!sealed || envelope.readable())) {
                int read = sealed ? StreamHeader.apduEnd(view) : frame.length;
                simulation.clock.require(
                        Arrays.equals(frame, 0, read, sent.bytes, 0, read), () -> sent + " is illegible");
                simulation.deliveries.received(bay, sent);
            }
        }
        for (Cep cep : simulation.ceps) {
            if ((from == null || !cep.equals(from.cep)) && !cep.bay.bare) {
                carry(sent, wire, cep, sealed);
            }
        }
    }

    void hold(Cep from, Cep to, long duration, long delay, boolean creeps) {
        holds.add(new Hold(from, to, simulation.clock.now(), simulation.clock.now() + duration, delay, creeps));
    }

    /** Hands any bytes to a CEP, after the frames that are on their way. */
    void inject(Cep cep, byte[] frame, String what) {
        simulation.clock.after(LATENCY, () -> {
            if (cep.process != null) {
                Verdict verdict = cep.process.fromBus(frame);
                simulation.clock.note(() -> cep + " gets " + what + ": " + verdict);
                simulation.clock.require(
                        verdict != Drop.BAD_SUBSCRIBER_TAG, () -> cep + " takes " + what + " for an insider's");
            }
        });
    }

    /** Hands a process an envelope whose shared tag is right, ahead of the frames that are on their way. */
    void injectForgery(CepProcess target, byte[] frame, CepProcess forger) {
        target.forgeries++;
        Verdict verdict = target.fromBus(frame);
        simulation.clock.note(() -> target + " gets a forgery with the keys of " + forger + ": " + verdict);
        simulation.clock.require(
                verdict instanceof Drop, () -> target + " believes a forgery with the keys of " + forger);
        if (verdict == Drop.BAD_SUBSCRIBER_TAG) {
            simulation.count("forgeries that only the subscriber's tag stopped"
                    + (forger.cep.isTrusted() ? "" : ", by the revoked"));
        }
    }

    /** Where plain frames get in, so would a copy or an altered frame, so until then the bus only loses frames. */
    private void carry(SentFrame sent, byte[] wire, Cep cep, boolean sealed) {
        SentFrame.Outcome outcome = cep.isInItsBay() ? sent.at(cep.bay) : new SentFrame.Outcome();
        SeededRandom random = simulation.random;
        long delay = 0;
        for (Hold hold : holds) {
            if (sealed && hold.to.equals(cep) && hold.from.equals(sent.origin.cep)) {
                delay = Math.max(delay, hold.at(simulation.clock.now()));
            }
        }
        switch (sealed && faultOdds > 0 && random.oneIn(faultOdds) ? random.below(simulation.enforcing ? 6 : 1) : -1) {
            case 0 -> {
                outcome.lost = true;
                return;
            }
            case 1 -> delay += random.spread(MAX_DELAY, 5 * SECOND);
            case 2, 3 -> delay += random.spread(MILLI, MAX_DELAY);
            case 4 ->
                simulation.clock.after(delay + random.spread(MICRO, SECOND), () -> inject(cep, wire, "a duplicate"));
            case 5 -> inject(cep, simulation.busAttacker.alter(wire), "an altered copy");
            default -> {}
        }
        outcome.delay = Math.max(outcome.delay, delay);
        simulation.clock.after(LATENCY + delay, () -> arrive(sent, wire, cep, outcome));
    }

    private void arrive(SentFrame sent, byte[] wire, Cep cep, SentFrame.Outcome outcome) {
        if (cep.process != null) {
            outcome.verdict = cep.process.fromBus(wire);
            simulation.clock.note(() -> cep + " gets frame " + sent.serial + ": " + outcome.verdict);
            simulation.deliveries.judged(cep.process, sent, outcome.verdict);
        } else {
            outcome.metStoppedCep = outcome.bare;
        }
    }

    /** What switches and RedBoxes may do to an envelope on the way. */
    private byte[] switched(byte[] frame, boolean tagged) {
        int skip = tagged && stripsTags ? Frame.VLAN_TAG : 0;
        return ByteBuffer.allocate(frame.length - skip + (addsTrailers ? PRP_TRAILER.length : 0))
                .put(frame, 0, Frame.ADDRESSES)
                .put(frame, Frame.ADDRESSES + skip, frame.length - Frame.ADDRESSES - skip)
                .put(PRP_TRAILER, 0, addsTrailers ? PRP_TRAILER.length : 0)
                .array();
    }
}
