package org.cep.core.datapath;

import java.util.HashSet;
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
import org.cep.core.envelope.PublisherRun;
import org.cep.core.envelope.Verdict;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.frame.FrameSink;
import org.cep.core.frame.MacAddress;
import org.cep.core.frame.PrpTrailer;
import org.cep.core.frame.SimulationFlag;
import org.cep.core.meter.FrameSamples;
import org.cep.core.meter.Meters;
import org.cep.core.table.ForwardingTable;
import org.cep.core.table.Lookup;
import org.cep.core.table.Source;
import org.cep.core.table.StreamRow;
import org.jspecify.annotations.Nullable;

/** From the bus to the device, in the order that a frame meets each step. */
public final class Inbound implements Direction {
    /** What an envelope has proved of the frame inside. The frame in hand reuses one; a frame that is held has its own. */
    private static final class Proof {
        @Nullable
        OpeningKey key;

        /** Why there is no key. A frame that came with no envelope is {@code UNPROTECTED}. */
        Drop lack = Drop.UNPROTECTED;

        long counter;
        long stamp;
        boolean twin;
        boolean sharedTags;

        /** The PRP trailer behind the envelope, which is not proved. */
        int outerTrailer = Frame.ABSENT;

        Proof none(Drop reason, int trailer) {
            key = null;
            lack = reason;
            outerTrailer = trailer;
            return this;
        }

        Proof of(Envelope envelope, OpeningKey opened) {
            key = opened;
            counter = envelope.counter();
            stamp = envelope.stamp();
            twin = envelope.isTwin();
            sharedTags = envelope.hasSharedTags();
            outerTrailer = envelope.outerTrailer();
            return this;
        }
    }

    /** A frame that is with the worker. The window has not moved yet, so this is what stops copies queueing too. */
    private record Verifying(OpeningKey key, long counter, boolean sharedTags) {}

    private final Snapshots snapshots;
    private final FrameSink device;
    private final SignatureQueue queue;
    private final KernelPath kernel;
    private final VerdictCounts counts = new VerdictCounts();
    private final VerdictCounts spared = new VerdictCounts();
    private final Meters meters = new Meters();
    private final FrameSamples samples = new FrameSamples();
    private final Opener opener = new Opener(source -> counts.record(Drop.INCOMPLETE, source));
    private final Classifier classifier = new Classifier();
    private final PlainCopies plainCopies;
    private final Set<Verifying> verifying = new HashSet<>();
    private final Frame wire = new Frame();
    private final Envelope envelope = new Envelope();
    private final Lookup current = new Lookup();
    private final Proof proof = new Proof();
    private final byte[] withTrailer = new byte[Frame.MAX_LENGTH];
    private long nowNanos;

    /** Why enforcing would drop the frame in hand, from where the stage spares it to the exit. */
    private @Nullable Drop sparedReason;

    public Inbound(Snapshots snapshots, FrameSink device, SignatureQueue queue, KernelPath kernel) {
        this.snapshots = snapshots;
        this.device = device;
        this.queue = queue;
        this.kernel = kernel;
        plainCopies = new PlainCopies(kernel.plainCopies());
    }

    /** A frame's age counts until it is delivered, so its time of arrival is of no use here. */
    @Override
    public Verdict process(byte[] bytes, int length, long arrivalNanos, long now) {
        nowNanos = now;
        queue.finishReturned();
        return count(current, receive(snapshots.table(), bytes, length));
    }

    /** Leaves {@code current} on the frame inside if there is one to be had, and else on what arrived. */
    private Verdict receive(ForwardingTable table, byte[] bytes, int length) {
        boolean whole = length >= Frame.HEADER;
        boolean forHost = whole && wire.wrap(bytes, length).destination() == snapshots.hostAddress();
        Verdict unopened =
                !whole ? Drop.MALFORMED : forHost ? Passed.HOST : envelope.wrap(wire) ? open(table) : Drop.UNPROTECTED;
        if (unopened == Passed.OPENED) {
            return inTurn(
                    current.of(table, opener.frame().bytes(), opener.frame().length()), table);
        }
        Lookup frame = current.of(table, bytes, length);
        if (unopened == Passed.GIVEN_BACK) {
            return giveBack(frame, table);
        }
        if (unopened == Passed.HELD) {
            // A piece is finished with: the last one takes the verdict.
            kernel.finished(Side.BUS, wire);
        }
        if (!(unopened instanceof Drop reason)
                || (reason != Drop.UNPROTECTED && !(frame.frame().isStream() && frame.admitsPlain()))) {
            return unopened;
        }
        // Where plain frames get in, so does a readable one that cannot be checked: the device would have read it too.
        boolean readable = reason != Drop.UNPROTECTED && envelope.wellFormed();
        if (readable) {
            Frame inside = opener.unchecked(envelope);
            current.of(table, inside.bytes(), inside.length());
        }
        proof.none(reason, readable ? envelope.outerTrailer() : Frame.ABSENT);
        return inTurn(frame, table);
    }

    private Verdict open(ForwardingTable table) {
        if (!envelope.wellFormed()) {
            return envelope.isOfOtherVersion() ? Drop.WIRE_VERSION : Drop.MALFORMED;
        }
        if (!(table.source(wire.source()) instanceof Source.Remote publisher)) {
            return Drop.UNKNOWN_SOURCE;
        }
        if (!MacAddress.isGroup(wire.destination()) && !(table.source(wire.destination()) instanceof Source.Own)) {
            return Drop.NOT_SUBSCRIBED;
        }
        OpeningKey key = publisher.key(envelope.keyId());
        if (key == null) {
            return table.streams().sparesUs(wire.destination()) ? Drop.NOT_SUBSCRIBED : Drop.NO_KEY;
        }
        if (key.isInKernel()) {
            return Passed.GIVEN_BACK;
        }
        proof.of(envelope, key);
        return opener.open(envelope, key, nowNanos);
    }

    /** An envelope does not show its flow, so it stays behind all that are with the worker. */
    private Verdict giveBack(Lookup frame, ForwardingTable table) {
        if (queue.isEmpty()) {
            return giveBackNow(frame);
        }
        Lookup copy = frame.copy(table);
        return queue.take(copy, () -> copy, later -> count(later, giveBackNow(later)));
    }

    private Verdict giveBackNow(Lookup frame) {
        return kernel.giveBack(Side.BUS, frame.frame(), 0) ? Passed.GIVEN_BACK : Drop.NO_KEY;
    }

    /** Sends the frame by the worker if it is signed, or would overtake one that is. */
    private Verdict inTurn(Lookup frame, ForwardingTable table) {
        OpeningKey key = proof.key;
        SignatureScheme.VerifyingKey verifier = key == null ? null : key.verifyingKey();
        if (verifier == null
                && !(queue.wouldOvertake(frame)
                        && (key != null || (frame.frame().isStream() && frame.admitsPlain())))) {
            return admit(frame, proof, table);
        }
        Lookup copy = frame.copy(table);
        if (key == null) {
            Proof none = new Proof().none(proof.lack, proof.outerTrailer);
            return queue.take(copy, () -> none, _ -> resume(copy, none, true));
        }
        Verifying ticket = new Verifying(key, proof.counter, proof.sharedTags);
        if (verifying.contains(ticket)) {
            return Drop.REPLAY;
        }
        Proof kept = new Proof().of(envelope, key);
        byte[] message = opener.toBeSigned(key.id(), proof.counter);
        byte[] signature = opener.signature();
        Verdict verdict = queue.take(copy, () -> verifier == null || verifier.verify(message, signature), signed -> {
            verifying.remove(ticket);
            resume(copy, kept, signed);
        });
        if (verdict == Passed.HELD) {
            verifying.add(ticket);
        }
        return verdict;
    }

    /** Looked up afresh: its publisher may have been revoked while the frame was with the worker. */
    private void resume(Lookup frame, Proof kept, boolean signed) {
        ForwardingTable table = snapshots.table();
        frame.of(table, frame.frame().bytes(), frame.frame().length());
        count(frame, signed ? admit(frame, kept, table) : Drop.BAD_SIGNATURE);
    }

    /** Whether the rules, the policy and the stage let the frame through. No state moves before this. */
    private Verdict admit(Lookup frame, Proof proven, ForwardingTable table) {
        OpeningKey key = proven.key;
        if (key != null && proven.sharedTags && !frame.admitsSharedTags()) {
            return Drop.BAD_SUBSCRIBER_TAG;
        }
        if (key != null && !key.accept(proven.counter, proven.sharedTags)) {
            return Drop.REPLAY;
        }
        if (frame.frame().etherType() == EtherType.MAC_CONTROL) {
            return Drop.MAC_CONTROL;
        }
        Action action = snapshots.rules().decide(classifier, Side.BUS, frame.frame());
        boolean bare = key == null && proven.lack == Drop.UNPROTECTED;
        boolean getsInPlain = action != Action.DROP && (action != Action.PROTECT || frame.admitsPlain());
        if (bare && frame.source() instanceof Source.Remote) {
            plainCopies.note(frame.frame(), getsInPlain);
        }
        if (action == Action.DROP) {
            return Drop.RULE;
        }
        if (bare
                && (action == Action.BYPASS || action == Action.BYPASS_AS_SIMULATED)
                && frame.names().hidesEnforced()) {
            return Drop.FOREIGN_STREAM;
        }
        if (bare && action == Action.BYPASS_AS_SIMULATED) {
            SimulationFlag.setInHeader(frame.frame());
        }
        if (bare && action != Action.PROTECT) {
            return send(frame, Passed.BYPASSED);
        }
        if (key != null && proven.twin && plainCopies.wasAdmitted(frame.frame(), getsInPlain)) {
            return Drop.DUPLICATE;
        }
        Drop fault = key == null ? proven.lack : fault(frame, key.run(), proven, table);
        if (fault == null) {
            return deliver(frame, proven, Passed.OPENED);
        }
        if (!frame.admitsPlain()) {
            return fault;
        }
        StreamRow stream = frame.stream();
        sparedReason = bare && stream != null && !stream.subscribed() ? Drop.NOT_SUBSCRIBED : fault;
        spared.record(sparedReason, frame.frame().source());
        return deliver(frame, proven, Passed.PLAIN);
    }

    /** What is wrong with an authentic frame, if anything. */
    private @Nullable Drop fault(Lookup frame, PublisherRun run, Proof proven, ForwardingTable table) {
        if (!(frame.source() instanceof Source.Remote publisher) || !publisher.isBehind(run.cepId())) {
            return Drop.UNKNOWN_SOURCE;
        }
        StreamRow stream = frame.stream();
        if (frame.names().foreign() != null || (stream != null && !stream.isPublishedBy(publisher.cepId()))) {
            return Drop.FOREIGN_STREAM;
        }
        if (stream != null && !stream.subscribed()) {
            return Drop.NOT_SUBSCRIBED;
        }
        if (run.clock().leastAgeNanos(proven.stamp, nowNanos) > table.maxDelayNanos()) {
            return Drop.STALE;
        }
        if (!proven.sharedTags) {
            run.clock().observe(proven.stamp, nowNanos);
        }
        return frame.frame().isStream() && !advance(frame, run, proven) ? Drop.OUT_OF_ORDER : null;
    }

    private boolean advance(Lookup frame, PublisherRun run, Proof proven) {
        boolean eitherTags = frame.admitsSharedTags();
        return run.advance(frame.flow(), proven.counter, proven.sharedTags, eitherTags)
                && (!run.order().isSharedWithKernel()
                        || kernel.advance(run, frame.flow(), proven.counter, proven.sharedTags, eitherTags));
    }

    /** Of a frame's two PRP copies, either we drop the second, or the device gets the trailer by which to drop it. */
    private Verdict deliver(Lookup lookup, Proof proven, Passed verdict) {
        if (!(lookup.source() instanceof Source.Remote publisher)) {
            return send(lookup, verdict);
        }
        Frame frame = lookup.frame();
        Source.Partner partner = publisher.partner();
        if (partner != null && proven.key != null) {
            int trailer = PrpTrailer.read(frame);
            if (trailer != Frame.ABSENT
                    && !(partner.delivered().accept(PrpTrailer.sequence(trailer), proven.sharedTags, nowNanos)
                            && (!publisher.hasKeyInKernel()
                                    || kernel.isFirstPrpCopy(
                                            frame.source(),
                                            PrpTrailer.sequence(trailer),
                                            proven.sharedTags,
                                            nowNanos)))) {
                return Drop.DUPLICATE;
            }
        }
        if (!publisher.behindRedBox()
                || proven.outerTrailer == Frame.ABSENT
                || PrpTrailer.read(frame) != Frame.ABSENT
                || frame.length() + PrpTrailer.LENGTH > withTrailer.length) {
            return send(lookup, verdict);
        }
        System.arraycopy(frame.bytes(), 0, withTrailer, 0, frame.length());
        int length = PrpTrailer.append(withTrailer, frame.payloadOffset(), frame.length(), proven.outerTrailer);
        return device.send(withTrailer, length) ? verdict : Drop.SEND_FAILED;
    }

    private Verdict send(Lookup frame, Passed verdict) {
        return device.send(frame.frame().bytes(), frame.frame().length()) ? verdict : Drop.SEND_FAILED;
    }

    /** The one exit. A frame that is held comes by again with its final verdict. */
    private Verdict count(Lookup frame, Verdict verdict) {
        if (verdict != Passed.HELD) {
            kernel.finished(Side.BUS, frame.frame());
        }
        meters.record(frame, verdict, nowNanos);
        samples.record(frame, verdict, sparedReason, 1, nowNanos);
        sparedReason = null;
        return counts.record(verdict, frame.frame().source());
    }

    @Override
    public void idle(long now) {
        nowNanos = now;
        queue.finishReturned();
        opener.expire(now);
    }

    /** On a virtual link the host's own TCP segments arrive unsplit. */
    @Override
    public void oversized(byte[] header) {
        Lookup frame = current.of(snapshots.table(), header, Frame.HEADER);
        count(frame, frame.frame().destination() == snapshots.hostAddress() ? Passed.HOST : Drop.OVERSIZED);
    }

    @Override
    public VerdictCounts counts() {
        return counts;
    }

    @Override
    public VerdictCounts spared() {
        return spared;
    }

    @Override
    public Meters meters() {
        return meters;
    }

    @Override
    public FrameSamples samples() {
        return samples;
    }

    SignatureQueue queue() {
        return queue;
    }
}
