package org.cep.core.pipeline;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.cep.core.bypass.Action;
import org.cep.core.bypass.Classifier;
import org.cep.core.bypass.Side;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Envelope;
import org.cep.core.envelope.Opener;
import org.cep.core.envelope.OpeningKey;
import org.cep.core.envelope.Passed;
import org.cep.core.envelope.StreamOrder;
import org.cep.core.envelope.Verdict;
import org.cep.core.frame.Frame;
import org.cep.core.frame.FrameSink;
import org.cep.core.frame.MacAddress;
import org.cep.core.frame.StreamHeader;
import org.cep.core.keying.KeyTable;
import org.cep.core.keying.KeyTable.Held;
import org.cep.core.keying.Scope;
import org.cep.core.wire.Bytes;

/** From the bus to the device, in the order that a frame meets each step. */
public final class Inbound implements Direction {
    private final Snapshots snapshots;
    private final FrameSink device;
    private final Detour detour;
    private final Tally tally = new Tally();
    private final Opener opener = new Opener(source -> tally.record(Drop.INCOMPLETE, source));
    private final Classifier classifier = new Classifier();
    private final Frame frame = new Frame();
    private final Envelope envelope = new Envelope();
    private final StreamHeader header = new StreamHeader();

    /** A frame that is with the worker. The window has not moved yet, so this is what stops copies queueing too. */
    private record Verifying(OpeningKey key, long counter) {}

    private final Set<Verifying> verifying = new HashSet<>();

    public Inbound(Snapshots snapshots, FrameSink device, Detour detour) {
        this.snapshots = snapshots;
        this.device = device;
        this.detour = detour;
    }

    @Override
    public Verdict process(byte[] bytes, int length, long nowNanos) {
        detour.runErrands();
        if (length < Frame.HEADER) {
            return tally.record(Drop.MALFORMED, 0);
        }
        frame.wrap(bytes, length);
        Verdict verdict = frame.destination() == snapshots.hostAddress()
                ? Passed.HOST
                : envelope.wrap(frame) ? open(nowNanos) : plain();
        return tally.record(verdict, frame.source());
    }

    private Verdict plain() {
        Action action = snapshots.rules().decide(classifier, Side.BUS, frame);
        if (action == Action.BYPASS) {
            return device.send(frame.bytes(), frame.length()) ? Passed.BYPASSED : Drop.SEND_FAILED;
        }
        return action == Action.DROP ? Drop.RULE : Drop.UNPROTECTED;
    }

    private Verdict open(long nowNanos) {
        if (!envelope.wellFormed()) {
            return Drop.MALFORMED;
        }
        KeyTable keys = snapshots.keys();
        if (!(keys.stations().get(frame.source()) instanceof KeyTable.Remote sender)) {
            return Drop.UNKNOWN_SOURCE;
        }
        boolean multicast = MacAddress.isGroup(frame.destination());
        if (!multicast && !(keys.stations().get(frame.destination()) instanceof KeyTable.Own)) {
            return Drop.NOT_SUBSCRIBED;
        }
        Held held = sender.key(envelope.keyId());
        if (held == null) {
            return Drop.NO_KEY;
        }
        if (multicast == held.scope() instanceof Scope.Pair) {
            return Drop.OUT_OF_SCOPE;
        }
        Verdict verdict = opener.open(envelope, held.key(), nowNanos);
        if (verdict != Passed.OPENED) {
            return verdict;
        }
        return held.key().verifyingKey() != null || held.lane().isDetoured()
                ? verifyAndAccept(held, envelope.counter())
                : accept(opener.frame(), held, envelope.counter());
    }

    private Verdict verifyAndAccept(Held held, long counter) {
        Verifying ticket = new Verifying(held.key(), counter);
        if (verifying.contains(ticket)) {
            return Drop.REPLAY;
        }
        SignatureScheme.VerifyingKey verifier = held.key().verifyingKey();
        Frame copy = new Frame().wrap(opener.frame().copy(), opener.frame().length());
        byte[] message = opener.toBeSigned(held.key().id(), counter);
        byte[] signature = opener.signature();
        Verdict verdict =
                detour.take(held.lane(), () -> verifier == null || verifier.verify(message, signature), signed -> {
                    verifying.remove(ticket);
                    tally.record(signed ? accept(copy, held, counter) : Drop.BAD_SIGNATURE, copy.source());
                });
        if (verdict == Passed.HELD) {
            verifying.add(ticket);
        }
        return verdict;
    }

    private Verdict accept(Frame plain, Held held, long counter) {
        return held.key().accept(counter) ? deliver(plain, held, counter) : Drop.REPLAY;
    }

    private Verdict deliver(Frame plain, Held held, long counter) {
        if (plain.isStream()
                && !held.lane()
                        .order()
                        .advance(StreamOrder.streamOf(plain, header.wrap(plain)), held.rank(), counter)) {
            return Drop.OUT_OF_ORDER;
        }
        if (snapshots.rules().decide(classifier, Side.BUS, plain) == Action.DROP) {
            return Drop.RULE;
        }
        return device.send(plain.bytes(), plain.length()) ? Passed.OPENED : Drop.SEND_FAILED;
    }

    /** Delivers the frames that came with a grant of this key, ahead of any sealed under it. Any thread may call. */
    public void piggybacked(Held held, List<Bytes> frames) {
        detour.post(() -> {
            long position = -frames.size();
            for (Bytes bytes : frames) {
                if (bytes.length() < Frame.HEADER || bytes.length() > Frame.MAX_LENGTH) {
                    tally.record(Drop.MALFORMED, 0);
                    continue;
                }
                frame.wrap(bytes.array(), bytes.length());
                KeyTable keys = snapshots.keys();
                boolean inScope = keys.stations().get(frame.source()) instanceof KeyTable.Remote sender
                        && sender.keys().contains(held)
                        && keys.stations().get(frame.destination()) instanceof KeyTable.Own;
                tally.record(inScope ? deliver(frame, held, position++) : Drop.OUT_OF_SCOPE, frame.source());
            }
        });
    }

    @Override
    public void idle(long nowNanos) {
        detour.runErrands();
        opener.expire(nowNanos);
    }

    @Override
    public void oversized() {
        tally.record(Drop.OVERSIZED, 0);
    }

    @Override
    public Tally tally() {
        return tally;
    }
}
