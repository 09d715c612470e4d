package org.cep.simulation;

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

/** The process bus. It floods every frame to every box, in order unless it is in a mood to lose, repeat or delay some. */
final class Bus {
    /** The longest that it delays a frame which must still be delivered. */
    static final long MAX_DELAY = 100 * MILLI;

    private static final long LATENCY = 50 * MICRO;
    private static final byte[] PRP_TRAILER = {0, 1, (byte) 0xA0, 0, (byte) 0x88, (byte) 0xFB};

    private final World world;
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
        Sent sent = world.traffic.sent.get(sealed ? world.keys.lastSerial() : Flow.serialIn(frame, frame.length));
        world.clock.require(frame.length <= (view.hasVlanTag() ? 1518 : 1514), () -> sent + " outgrew the MTU");
        sent.left = world.clock.now();
        byte[] wire = frame;
        if (sealed) {
            world.keys.used(from.box, envelope);
            sent.keys.add(world.keys.lastKey());
            world.clock.note(
                    () -> "frame " + sent.serial + " leaves as " + envelope.counter() + " of " + sent.keys.getLast());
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
                carry(sent, wire, box, sealed && mishapOdds > 0 && world.dice.oneIn(mishapOdds));
            }
        }
    }

    /** Hands any bytes to a box, after the frames that are on their way. */
    void inject(Box box, byte[] frame, String what) {
        world.clock.after(LATENCY, () -> {
            if (box.cep != null) {
                Verdict verdict = box.cep.fromBus(frame);
                world.clock.note(() -> box + " gets " + what + ": " + verdict);
            }
        });
    }

    private void carry(Sent sent, byte[] wire, Box box, boolean mishap) {
        Sent.Fate fate = box.isInItsBay() ? sent.at(box.bay) : new Sent.Fate();
        SeededRandom dice = world.dice;
        switch (mishap ? dice.below(6) : -1) {
            case 0 -> fate.spoiled = true;
            case 1 -> {
                fate.spoiled = true;
                arrive(sent, wire, box, fate, dice.spread(MAX_DELAY, 5 * SECOND));
            }
            case 2, 3 -> {
                fate.delayed = true;
                arrive(sent, wire, box, fate, dice.spread(MILLI, MAX_DELAY));
            }
            case 4 -> {
                arrive(sent, wire, box, fate, LATENCY);
                world.clock.after(dice.spread(MICRO, SECOND), () -> inject(box, wire, "a duplicate"));
            }
            case 5 -> {
                inject(box, world.busAttacker.alter(wire), "an altered copy");
                arrive(sent, wire, box, fate, LATENCY);
            }
            default -> arrive(sent, wire, box, fate, LATENCY);
        }
    }

    private void arrive(Sent sent, byte[] wire, Box box, Sent.Fate fate, long delay) {
        world.clock.after(delay, () -> {
            if (box.cep != null) {
                fate.verdict = box.cep.fromBus(wire);
                world.clock.note(() -> box + " gets frame " + sent.serial + ": " + fate.verdict);
            }
        });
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
