package org.cep.core.pipeline;

import java.security.SecureRandom;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.cep.core.bypass.Action;
import org.cep.core.bypass.Classifier;
import org.cep.core.bypass.Side;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.directory.Stage;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Passed;
import org.cep.core.envelope.Sealer;
import org.cep.core.envelope.SealingKey;
import org.cep.core.envelope.Verdict;
import org.cep.core.envelope.Wrapping;
import org.cep.core.frame.Frame;
import org.cep.core.frame.FrameSink;
import org.cep.core.frame.MacAddress;
import org.cep.core.frame.StreamHeader;
import org.cep.core.keying.KeyTable;
import org.cep.core.keying.KeyTable.Route;
import org.cep.core.keying.Mode;
import org.cep.core.keying.Scope;
import org.cep.core.keying.StreamTable;
import org.cep.core.keying.Waiting;
import org.cep.core.wire.Bytes;
import org.jspecify.annotations.Nullable;

/** From the device to the bus, in the order that a frame meets each step. */
public final class Outbound implements Direction {
    private static final long NO_MISS = -1;

    private final Snapshots snapshots;
    private final FrameSink bus;
    private final SignatureQueue detour;
    private final SecureRandom random;
    private final Sealer sealer;
    private final VerdictCounts counts = new VerdictCounts();
    private final VerdictCounts spared = new VerdictCounts();
    private final Classifier classifier = new Classifier();
    private final Frame frame = new Frame();
    private final StreamHeader header = new StreamHeader();
    private final AtomicLong missed = new AtomicLong(NO_MISS);

    // The queues that hold frames, each with the address of a device that leads to it.
    private final Map<Waiting, Long> queues = new LinkedHashMap<>();
    private volatile boolean anyWaiting;

    public Outbound(Snapshots snapshots, FrameSink bus, SignatureQueue detour, SecureRandom random) {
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
            return counts.record(Drop.MALFORMED, 0);
        }
        frame.wrap(bytes, length);
        Action action = snapshots.rules().decide(classifier, Side.DEVICE, frame);
        Verdict verdict = action == Action.PROTECT
                ? protect(keys, nowNanos)
                : action == Action.DROP
                        ? Drop.RULE
                        : action == Action.KERNEL ? Passed.BYPASSED : sendAsIs(frame, Passed.BYPASSED);
        return counts.record(verdict, frame.source());
    }

    private Verdict protect(KeyTable keys, long nowNanos) {
        StreamTable.Entry stream = keys.streams().find(frame, header);
        StreamTable.Sending sending = stream == null ? null : stream.sending();
        Stage stage = stream == null ? keys.stage() : stream.stage();
        if (!(keys.stations().get(frame.source()) instanceof KeyTable.Own)) {
            return refuse(Drop.UNBOUND_SOURCE, stage);
        }
        if (stream != null && stream.listed() && sending == null) {
            return refuse(Drop.FOREIGN_STREAM, stage);
        }
        Mode mode = sending == null ? keys.mode() : sending.mode();
        if (sending != null && !sending.routes().isEmpty()) {
            return sendStream(sending.routes(), mode);
        }
        if (MacAddress.isGroup(frame.destination())) {
            return send(keys.group(), mode, true);
        }
        if (!(keys.stations().get(frame.destination()) instanceof KeyTable.Remote remote)) {
            missed.setRelease(frame.destination());
            return refuse(Drop.UNKNOWN_DESTINATION, stage);
        }
        mode = mode == Mode.COMPATIBLE && remote.inCable() ? Mode.SEALED : mode;
        return mode == Mode.SEALED && remote.route().key() == null
                ? hold(remote.route(), nowNanos)
                : send(remote.route(), mode, true);
    }

    /** A pairwise stream has several routes, and each copy has its own verdict. */
    private Verdict sendStream(List<Route> routes, Mode mode) {
        Verdict verdict = send(routes.get(0), mode, true);
        for (int i = 1; i < routes.size() && mode != Mode.PLAIN; i++) {
            counts.record(verdict, frame.source());
            verdict = send(routes.get(i), mode, false);
        }
        return verdict;
    }

    private Verdict send(Route route, Mode mode, boolean firstCopy) {
        SealingKey key = route.key();
        if (mode == Mode.PLAIN || key == null) {
            return mode == Mode.SEALED ? Drop.KEY_TIMEOUT : sendPlain();
        }
        Wrapping wrapping = route.scope() instanceof Scope.Copy ? Wrapping.WRAPPED : Wrapping.READABLE_IF_IT_FITS;
        if (mode == Mode.COMPATIBLE && !Sealer.staysReadable(frame, key.algorithm(), wrapping, snapshots.busMtu())) {
            wrapping = Wrapping.TWIN;
            if (firstCopy) {
                counts.record(sendPlain(), frame.source());
            }
        }

        long counter = key.draw();
        if (counter < 0) {
            return Drop.KEY_EXHAUSTED;
        }
        if (key.signingKey() != null || detour.wouldOvertake(frame)) {
            return signAndSeal(new Frame().wrap(frame.copy(), frame.length()), key, counter, wrapping);
        }
        return sealer.seal(frame, key, counter, Sealer.UNSIGNED, wrapping, snapshots.busMtu());
    }

    private Verdict signAndSeal(Frame copy, SealingKey key, long counter, Wrapping wrapping) {
        SignatureScheme.SigningKey signer = key.signingKey();
        return detour.take(
                copy,
                () -> signer == null
                        ? Sealer.UNSIGNED
                        : Bytes.of(signer.sign(Sealer.toBeSigned(copy, key.id(), counter), random)),
                signature -> counts.record(
                        sealer.seal(copy, key, counter, signature, wrapping, snapshots.busMtu()), copy.source()));
    }

    /** Only an enforcing CEP stops what it cannot seal. */
    private Verdict refuse(Drop reason, Stage stage) {
        if (stage == Stage.ENFORCE) {
            return reason;
        }
        spared.record(reason, frame.source());
        return sendPlain();
    }

    private Verdict sendPlain() {
        return detour.wouldOvertake(frame)
                ? detour.inTurn(frame, counts, copy -> sendAsIs(copy, Passed.PLAIN))
                : sendAsIs(frame, Passed.PLAIN);
    }

    private Verdict sendAsIs(Frame plain, Passed verdict) {
        return bus.send(plain.bytes(), plain.length()) ? verdict : Drop.SEND_FAILED;
    }

    private Verdict hold(Route route, long nowNanos) {
        if (!route.waiting().add(frame, nowNanos)) {
            return Drop.KEY_TIMEOUT;
        }
        queues.put(route.waiting(), frame.destination());
        anyWaiting = true;
        // The key may have come just before the flag went up.
        detour.wake();
        return Passed.HELD;
    }

    @Override
    public void idle(long nowNanos) {
        attend(snapshots.keys(), nowNanos);
    }

    @Override
    public void oversized(byte[] start) {
        counts.record(Drop.OVERSIZED, frame.wrap(start, Frame.HEADER).source());
    }

    @Override
    public VerdictCounts counts() {
        return counts;
    }

    @Override
    public VerdictCounts spared() {
        return spared;
    }

    /** Tells the data thread of a new key table, if it has frames that wait for one. Any thread may call. */
    public void keysChanged() {
        if (anyWaiting) {
            detour.wake();
        }
    }

    /** Gives held frames that the control side took their final verdict. Any thread may call. */
    void count(List<Bytes> frames, Verdict verdict) {
        detour.post(() -> frames.forEach(held ->
                counts.record(verdict, frame.wrap(held.array(), held.length()).source())));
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
            queues.entrySet()
                    .removeIf(queue -> release(queue.getKey(), keys.stations().get(queue.getValue()), nowNanos));
            anyWaiting = !queues.isEmpty();
        }
    }

    /** Drops what is overdue and seals what now has a key. Returns whether nothing is left. */
    private boolean release(Waiting waiting, KeyTable.@Nullable Station station, long nowNanos) {
        for (Bytes overdue; (overdue = waiting.pollOverdue(nowNanos)) != null; ) {
            counts.record(
                    Drop.KEY_TIMEOUT,
                    frame.wrap(overdue.array(), overdue.length()).source());
        }
        if (station instanceof KeyTable.Remote remote && remote.route().key() != null) {
            // If a spare has taken the peer's place, newer frames may have reached it already.
            boolean samePeer = remote.route().waiting().equals(waiting);
            for (Bytes held : waiting.drain()) {
                frame.wrap(held.array(), held.length());
                counts.record(samePeer ? send(remote.route(), Mode.SEALED, true) : Drop.KEY_TIMEOUT, frame.source());
            }
        }
        return waiting.isEmpty();
    }
}
