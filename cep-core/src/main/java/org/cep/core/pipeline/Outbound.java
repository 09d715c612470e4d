package org.cep.core.pipeline;

import java.security.SecureRandom;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.cep.core.bypass.Action;
import org.cep.core.bypass.Classifier;
import org.cep.core.bypass.Side;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Passed;
import org.cep.core.envelope.Sealer;
import org.cep.core.envelope.SealingKey;
import org.cep.core.envelope.Verdict;
import org.cep.core.frame.Frame;
import org.cep.core.frame.FrameSink;
import org.cep.core.frame.MacAddress;
import org.cep.core.keying.KeyTable;
import org.cep.core.keying.KeyTable.Route;
import org.cep.core.keying.Lane;
import org.cep.core.keying.Waiting;
import org.cep.core.wire.Bytes;
import org.jspecify.annotations.Nullable;

/** From the device to the bus, in the order that a frame meets each step. */
public final class Outbound implements Direction {
    private static final long NO_MISS = -1;

    private final Snapshots snapshots;
    private final FrameSink bus;
    private final Detour detour;
    private final SecureRandom random;
    private final Sealer sealer;
    private final Tally tally = new Tally();
    private final Classifier classifier = new Classifier();
    private final Frame frame = new Frame();
    private final AtomicLong missed = new AtomicLong(NO_MISS);

    // The queues that hold frames, each with the address of a device that leads to it.
    private final Map<Waiting, Long> queues = new LinkedHashMap<>();
    private volatile boolean anyWaiting;

    public Outbound(Snapshots snapshots, FrameSink bus, Detour detour, SecureRandom random) {
        this.snapshots = snapshots;
        this.bus = bus;
        this.detour = detour;
        this.random = random;
        this.sealer = new Sealer(bus);
    }

    @Override
    public Verdict process(byte[] bytes, int length, long nowNanos) {
        KeyTable keys = snapshots.keys();
        attend(keys, nowNanos);
        if (length < Frame.HEADER) {
            return tally.record(Drop.MALFORMED, 0);
        }
        frame.wrap(bytes, length);
        Action action = snapshots.rules().decide(classifier, Side.DEVICE, frame);
        Verdict verdict = action == Action.PROTECT
                ? protect(keys, nowNanos)
                : action == Action.DROP ? Drop.RULE : bus.send(bytes, length) ? Passed.BYPASSED : Drop.SEND_FAILED;
        return tally.record(verdict, frame.source());
    }

    private Verdict protect(KeyTable keys, long nowNanos) {
        if (!(keys.stations().get(frame.source()) instanceof KeyTable.Own)) {
            return Drop.UNBOUND_SOURCE;
        }
        long destination = frame.destination();
        Route route = MacAddress.isGroup(destination) ? keys.group() : routeTo(keys, destination);
        if (route == null) {
            missed.setRelease(destination);
            return Drop.UNKNOWN_DESTINATION;
        }
        if (route.key() != null) {
            return seal(frame, route.key(), route.lane());
        }
        if (!route.waiting().add(frame, nowNanos)) {
            return Drop.KEY_TIMEOUT;
        }
        queues.put(route.waiting(), destination);
        anyWaiting = true;
        // The key may have come just before the flag went up.
        detour.wake();
        return Passed.HELD;
    }

    private Verdict seal(Frame plain, SealingKey key, Lane lane) {
        long counter = key.draw();
        if (counter < 0) {
            return Drop.KEY_EXHAUSTED;
        }
        if (key.signingKey() != null || lane.isDetoured()) {
            return signAndSeal(new Frame().wrap(plain.copy(), plain.length()), key, counter, lane);
        }
        return sealer.seal(plain, key, counter, Sealer.UNSIGNED, snapshots.busMtu());
    }

    private Verdict signAndSeal(Frame copy, SealingKey key, long counter, Lane lane) {
        SignatureScheme.SigningKey signer = key.signingKey();
        return detour.take(
                lane,
                () -> signer == null
                        ? Sealer.UNSIGNED
                        : Bytes.of(signer.sign(Sealer.toBeSigned(copy, key.id(), counter), random)),
                signature ->
                        tally.record(sealer.seal(copy, key, counter, signature, snapshots.busMtu()), copy.source()));
    }

    @Override
    public void idle(long nowNanos) {
        attend(snapshots.keys(), nowNanos);
    }

    @Override
    public void oversized() {
        tally.record(Drop.OVERSIZED, 0);
    }

    @Override
    public Tally tally() {
        return tally;
    }

    /** Tells the data thread of a new key table, if it has frames that wait for one. Any thread may call. */
    public void keysChanged() {
        if (anyWaiting) {
            detour.wake();
        }
    }

    /** The last unicast destination that the directory lacked, once. Any thread may call. */
    public Optional<MacAddress> takeMiss() {
        long address = missed.getAndSet(NO_MISS);
        return address == NO_MISS ? Optional.empty() : Optional.of(new MacAddress(address));
    }

    /** Works from the same table as the frame that follows, so that frame cannot overtake one that waited. */
    private void attend(KeyTable keys, long nowNanos) {
        detour.runErrands();
        if (!queues.isEmpty()) {
            queues.entrySet().removeIf(queue -> release(queue.getKey(), routeTo(keys, queue.getValue()), nowNanos));
            anyWaiting = !queues.isEmpty();
        }
    }

    /** Drops what is overdue and seals what now has a key. Returns whether nothing is left. */
    private boolean release(Waiting waiting, @Nullable Route route, long nowNanos) {
        for (Bytes overdue; (overdue = waiting.pollOverdue(nowNanos)) != null; ) {
            tally.record(
                    Drop.KEY_TIMEOUT,
                    frame.wrap(overdue.array(), overdue.length()).source());
        }
        if (route != null && route.key() != null) {
            for (Bytes held : waiting.drain()) {
                frame.wrap(held.array(), held.length());
                tally.record(seal(frame, route.key(), route.lane()), frame.source());
            }
        }
        return waiting.isEmpty();
    }

    private static @Nullable Route routeTo(KeyTable keys, long destination) {
        return keys.stations().get(destination) instanceof KeyTable.Remote remote ? remote.route() : null;
    }
}
