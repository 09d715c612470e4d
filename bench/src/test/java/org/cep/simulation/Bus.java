package org.cep.simulation;

import java.util.ArrayList;
import org.cep.core.envelope.Drop;
import java.util.List;

import static org.cep.simulation.Clock.MICRO;
import static org.cep.simulation.Clock.MILLI;
import static org.cep.simulation.Clock.SECOND;

import java.nio.ByteBuffer;
import java.util.Arrays;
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
 private record Hold(Box from, Box to, long start, long until, long delay, boolean creeps) {
 long at(long now) {
 return now >= until ? 0 : creeps ? (long) ((double) delay * (now - start) / (until - start)) : delay;
 }
 }

 private final World world;
 private final List<Hold> holds = new ArrayList<>();
    private final Frame view = new Frame();
    private final Envelope envelope = new Envelope();
    private final boolean stripsTags;
    private final boolean addsTrailers;

    /** One frame in this many is mishandled; 0 for none. */
    int mishapOdds;

    Bus(World world) {
        this.world = world;
        stripsTags = world.enforcing && world.dice.oneIn(4);
        addsTrailers = world.enforcing && world.dice.oneIn(4);
    }

    void send(@Nullable Cep from, byte[] frame) {
        boolean sealed = envelope.wrap(view.wrap(frame, frame.length));
        Sent sent = world.traffic.sent.get(sealed ? world.keys.serialIn(frame) : Flow.serialIn(frame, frame.length));
        world.clock.require(frame.length <= (view.hasVlanTag() ? 1518 : 1514), () -> sent + " outgrew the MTU");
        sent.left = world.clock.now();
        byte[] wire = frame;
        if (sealed) {
            sent.key = world.keys.keyOf(from, envelope);
            world.clock.note(
                    () -> "frame " + sent.serial + " leaves as " + envelope.counter() + " of " + sent.key);
            wire = switched(frame, view.hasVlanTag());
            world.busAttacker.record(sent, wire);
        }
        world.deliveries.left(sent, sealed);
        for (Bay bay : world.bays) {
            // A device with no CEP reads a readable envelope, and ignores a wrapped one.
            if (bay.bare && (!sealed || envelope.readable())) {
                int read = sealed ? StreamHeader.apduEnd(view) : frame.length;
                world.clock.require(Arrays.equals(frame, 0, read, sent.bytes, 0, read), () -> sent + " is illegible");
                world.deliveries.received(bay, sent);
            }
        }
        for (Box box : world.boxes) {
            if ((from == null || !box.equals(from.box)) && !box.bay.bare) {
                carry(sent, wire, box, sealed);
            }
        }
    }

    void hold(Box from, Box to, long duration, long delay, boolean creeps) {
 holds.add(new Hold(from, to, world.clock.now(), world.clock.now() + duration, delay, creeps));
 }

 /** Hands any bytes to a CEP, after the frames that are on their way. */
 void inject(Box box, byte[] frame, String what) {
 world.clock.after(LATENCY, () -> {
 if (box.cep != null) {
 Verdict verdict = box.cep.fromBus(frame);
 world.clock.note(() -> box + " gets " + what + ": " + verdict);
 world.clock.require(verdict != Drop.BAD_SUBSCRIBER_TAG, () -> box + " takes " + what + " for an insider's");
 }
 });
 }

 /** Hands a process an envelope whose shared tag is right, ahead of the frames that are on their way. */
 void injectForgery(Cep victim, byte[] frame, Cep forger) {
 victim.forgeries++;
 Verdict verdict = victim.fromBus(frame);
 world.clock.note(() -> victim + " gets a forgery with the keys of " + forger + ": " + verdict);
 world.clock.require(verdict instanceof Drop, () -> victim + " believes a forgery with the keys of " + forger);
 if (verdict == Drop.BAD_SUBSCRIBER_TAG) {
 world.count("forgeries that only the subscriber's tag stopped" + (forger.box.isWanted() ? "" : ", by the revoked"));
 }
 }

 /** Where plain frames get in, so would a copy or an altered frame, so until then the bus only loses frames. */
 private void carry(Sent sent, byte[] wire, Box box, boolean sealed) {
 Sent.Fate fate = box.isInItsBay() ? sent.at(box.bay) : new Sent.Fate();
 SeededRandom dice = world.dice;
 long delay = 0;
 for (Hold hold : holds) {
 if (sealed && hold.to.equals(box) && hold.from.equals(sent.origin.box)) {
 delay = Math.max(delay, hold.at(world.clock.now()));
 }
 }
 switch (sealed && mishapOdds > 0 && dice.oneIn(mishapOdds) ? dice.below(world.enforcing ? 6 : 1) : -1) {
 case 0 -> {
 fate.lost = true;
 return;
 }
 case 1 -> delay += dice.spread(MAX_DELAY, 5 * SECOND);
 case 2, 3 -> delay += dice.spread(MILLI, MAX_DELAY);
 case 4 -> world.clock.after(delay + dice.spread(MICRO, SECOND), () -> inject(box, wire, "a duplicate"));
 case 5 -> inject(box, world.busAttacker.alter(wire), "an altered copy");
 default -> {}
 }
 fate.delay = Math.max(fate.delay, delay);
 world.clock.after(LATENCY + delay, () -> arrive(sent, wire, box, fate));
 }

 private void arrive(Sent sent, byte[] wire, Box box, Sent.Fate fate) {
 if (box.cep != null) {
 fate.verdict = box.cep.fromBus(wire);
 world.clock.note(() -> box + " gets frame " + sent.serial + ": " + fate.verdict);
 world.deliveries.judged(box.cep, sent, fate.verdict);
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
