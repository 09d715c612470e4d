package org.cep.core.pipeline;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Envelope;
import org.cep.core.envelope.Opener;
import org.cep.core.envelope.OpeningKey;
import org.cep.core.envelope.Passed;
import org.cep.core.envelope.Verdict;
import org.cep.core.frame.Frame;
import org.cep.core.frame.FrameSink;
import org.cep.core.frame.LongMap;
import org.cep.core.frame.MacAddress;
import org.cep.core.keying.KeyTable;
import org.cep.core.keying.KeyTable.Held;
import org.cep.core.keying.Scope;
import org.cep.core.wire.Bytes;

/** From the bus to the device, in the order that a frame meets each step. The {@link Gate} has the last word. */
public final class Inbound implements Direction {
    private final Snapshots snapshots;
    private final Gate gate;
    private final SignatureQueue detour;
    private final VerdictCounts counts = new VerdictCounts();
    private final Opener opener = new Opener(source -> counts.record(Drop.INCOMPLETE, source));
    private final Frame frame = new Frame();
    private final Envelope envelope = new Envelope();

    /** A frame that is with the worker. The window has not moved yet, so this is what stops copies queueing too. */
    private record Verifying(OpeningKey key, long counter) {}

    private final Set<Verifying> verifying = new HashSet<>();

    public Inbound(Snapshots snapshots, FrameSink device, SignatureQueue detour) {
        this.snapshots = snapshots;
        this.gate = new Gate(snapshots, device);
        this.detour = detour;
    }

    @Override
    public Verdict process(byte[] bytes, int length, long nowNanos) {
        detour.runErrands();
        if (length < Frame.HEADER) {
            return counts.record(Drop.MALFORMED, 0);
        }
        frame.wrap(bytes, length);
        Verdict verdict = frame.destination() == snapshots.hostAddress()
                ? Passed.HOST
                : envelope.wrap(frame) ? open(nowNanos) : plain();
        return counts.record(verdict, frame.source());
    }

    private Verdict plain() {
        return detour.wouldOvertake(frame) && frame.isStream() && gate.admitsPlain(frame)
                ? detour.inTurn(frame, counts, gate::plain)
                : gate.plain(frame);
    }

    private Verdict open(long nowNanos) {
        if (!envelope.wellFormed()) {
            return envelope.readable() && gate.admitsPlain(frame) ? unproven(frame, Drop.MALFORMED) : Drop.MALFORMED;
        }
        KeyTable keys = snapshots.keys();
        if (!(keys.stations().get(frame.source()) instanceof KeyTable.Remote sender)) {
            return unopened(Drop.UNKNOWN_SOURCE);
        }
        boolean multicast = MacAddress.isGroup(frame.destination());
        if (!multicast && !(keys.stations().get(frame.destination()) instanceof KeyTable.Own)) {
            return unopened(Drop.NOT_SUBSCRIBED);
        }
        Held held = sender.key(envelope.keyId());
        if (held == null) {
            return unopened(keys.streams().sparesUs(frame.destination()) ? Drop.NOT_SUBSCRIBED : Drop.NO_KEY);
        }
        if (multicast ? held.scope() instanceof Scope.Pair : held.scope() instanceof Scope.Group) {
            return unopened(Drop.OUT_OF_SCOPE);
        }
        Verdict verdict = opener.open(envelope, held.key(), nowNanos);
        if (verdict != Passed.OPENED) {
            return verdict instanceof Drop reason ? unopened(reason) : verdict;
        }
        return held.key().verifyingKey() != null || detour.wouldOvertake(opener.frame())
                ? verifyAndAccept(held, envelope.counter(), envelope.isTwin())
                : accept(opener.frame(), held, envelope.counter(), envelope.isTwin());
    }

    /** Where plain frames get in, so does a readable one that cannot be checked: the device would have read it too. */
    private Verdict unopened(Drop reason) {
        return envelope.readable() && gate.admitsPlain(frame) ? unproven(opener.unchecked(envelope), reason) : reason;
    }

    private Verdict unproven(Frame plain, Drop reason) {
        return detour.wouldOvertake(plain)
                ? detour.inTurn(plain, counts, copy -> gate.unproven(copy, reason))
                : gate.unproven(plain, reason);
    }

    private Verdict verifyAndAccept(Held held, long counter, boolean twin) {
        Verifying ticket = new Verifying(held.key(), counter);
        if (verifying.contains(ticket)) {
            return Drop.REPLAY;
        }
        SignatureScheme.VerifyingKey verifier = held.key().verifyingKey();
        Frame copy = new Frame().wrap(opener.frame().copy(), opener.frame().length());
        byte[] message = opener.toBeSigned(held.key().id(), counter);
        byte[] signature = opener.signature();
        Verdict verdict = detour.take(copy, () -> verifier == null || verifier.verify(message, signature), signed -> {
            verifying.remove(ticket);
            counts.record(signed ? accept(copy, held, counter, twin) : Drop.BAD_SIGNATURE, copy.source());
        });
        if (verdict == Passed.HELD) {
            verifying.add(ticket);
        }
        return verdict;
    }

    private Verdict accept(Frame plain, Held held, long counter, boolean twin) {
        return held.key().accept(counter) ? gate.authentic(plain, held, counter, twin) : Drop.REPLAY;
    }

    /** Delivers the frames that came with a grant of this key, ahead of any sealed under it. Any thread may call. */
    public void piggybacked(Held held, List<Bytes> frames) {
        detour.post(() -> {
            long position = -frames.size();
            for (Bytes bytes : frames) {
                if (bytes.length() < Frame.HEADER || bytes.length() > Frame.MAX_LENGTH) {
                    counts.record(Drop.MALFORMED, 0);
                    continue;
                }
                frame.wrap(bytes.array(), bytes.length());
                LongMap<KeyTable.Station> stations = snapshots.keys().stations();
                boolean inScope = stations.get(frame.source()) instanceof KeyTable.Remote sender
                        && sender.keys().stream().anyMatch(other -> other.key().equals(held.key()))
                        && stations.get(frame.destination()) instanceof KeyTable.Own;
                counts.record(
                        inScope ? gate.authentic(frame, held, position++, false) : Drop.OUT_OF_SCOPE, frame.source());
            }
        });
    }

    @Override
    public void idle(long nowNanos) {
        detour.runErrands();
        opener.expire(nowNanos);
    }

    @Override
    public void oversized(byte[] header) {
        frame.wrap(header, Frame.HEADER);
        // On a virtual link the host's own TCP segments arrive unsplit.
        counts.record(frame.destination() == snapshots.hostAddress() ? Passed.HOST : Drop.OVERSIZED, frame.source());
    }

    @Override
    public VerdictCounts counts() {
        return counts;
    }

    @Override
    public VerdictCounts spared() {
        return gate.spared();
    }
}
