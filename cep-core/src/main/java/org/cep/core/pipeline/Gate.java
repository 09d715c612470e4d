package org.cep.core.pipeline;

import org.cep.core.bypass.Action;
import org.cep.core.bypass.Classifier;
import org.cep.core.bypass.Side;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Passed;
import org.cep.core.envelope.StreamOrder;
import org.cep.core.envelope.Verdict;
import org.cep.core.frame.Frame;
import org.cep.core.frame.FrameSink;
import org.cep.core.frame.StreamHeader;
import org.cep.core.keying.KeyTable;
import org.cep.core.keying.KeyTable.Held;
import org.cep.core.keying.Scope;
import org.cep.core.keying.StreamTable;
import org.jspecify.annotations.Nullable;

/** The last inbound step: whether the rules, the policy and the stage let a frame through to the device. */
final class Gate {
    private final Snapshots snapshots;
    private final FrameSink device;
    private final VerdictCounts spared = new VerdictCounts();
    private final PlainCopies plainCopies = new PlainCopies();
    private final Classifier classifier = new Classifier();
    private final StreamHeader header = new StreamHeader();

    Gate(Snapshots snapshots, FrameSink device) {
        this.snapshots = snapshots;
        this.device = device;
    }

    VerdictCounts spared() {
        return spared;
    }

    /** A frame that came with no envelope. */
    Verdict plain(Frame frame) {
        Verdict verdict = admit(frame);
        if (snapshots.keys().stations().get(frame.source()) instanceof KeyTable.Remote) {
            plainCopies.note(frame, verdict instanceof Passed);
        }
        return verdict;
    }

    private Verdict admit(Frame frame) {
        Action action = decide(frame);
        if (action == Action.KERNEL) {
            return Passed.BYPASSED;
        }
        if (action != Action.PROTECT) {
            return action == Action.DROP ? Drop.RULE : send(frame, Passed.BYPASSED);
        }
        KeyTable keys = snapshots.keys();
        StreamTable.Entry stream = keys.streams().find(frame, header);
        if (!keys.admitsPlain(frame.source(), stream)) {
            return Drop.UNPROTECTED;
        }
        return spare(
                frame,
                stream != null && stream.listed() && !stream.subscribed() ? Drop.NOT_SUBSCRIBED : Drop.UNPROTECTED);
    }

    /** Whether the stage would let this frame in with no envelope. */
    boolean admitsPlain(Frame frame) {
        KeyTable keys = snapshots.keys();
        return keys.admitsPlain(frame.source(), keys.streams().find(frame, header));
    }

    /** A frame that proved nothing, but that {@link #admitsPlain}. */
    Verdict unproven(Frame frame, Drop reason) {
        return decide(frame) == Action.DROP ? Drop.RULE : spare(frame, reason);
    }

    /** A frame that is authentic and fresh under this key. A twin's plain copy has been through here already. */
    Verdict authentic(Frame frame, Held held, long counter, boolean twin) {
        KeyTable keys = snapshots.keys();
        StreamTable.Entry stream = keys.streams().find(frame, header);
        Action action = decide(frame);
        if (action == Action.DROP) {
            return Drop.RULE;
        }
        if (twin
                && plainCopies.wasAdmitted(
                        frame, action != Action.PROTECT || keys.admitsPlain(frame.source(), stream))) {
            return Drop.DUPLICATE;
        }
        Drop fault = fault(frame, held, stream, keys);
        if (fault == null
                && frame.isStream()
                && !held.order().advance(StreamOrder.streamOf(frame, header), held.rank(), counter)) {
            fault = Drop.OUT_OF_ORDER;
        }
        if (fault != null) {
            return keys.admitsPlain(frame.source(), stream) ? spare(frame, fault) : fault;
        }
        return send(frame, Passed.OPENED);
    }

    /** Leaves the header on the frame. */
    private @Nullable Drop fault(Frame frame, Held held, StreamTable.@Nullable Entry stream, KeyTable keys) {
        header.wrap(frame);
        // Looked up afresh: the sender may have been revoked while the frame was with the worker.
        if (!(keys.stations().get(frame.source()) instanceof KeyTable.Remote sender)
                || sender.key(held.key().id()) == null) {
            return Drop.UNKNOWN_SOURCE;
        }
        if (held.scope() instanceof Scope.OfStream scope && !scope.address().covers(frame, header)) {
            return Drop.OUT_OF_SCOPE;
        }
        if (stream == null || !stream.listed()) {
            return null;
        }
        if (stream.publisher().isEmpty() || stream.publisher().getAsLong() != sender.cepId()) {
            return Drop.FOREIGN_STREAM;
        }
        if (!stream.subscribed()) {
            return Drop.NOT_SUBSCRIBED;
        }
        return !held.isFor(stream.id()) && sender.claims(stream.id()) ? Drop.OUT_OF_SCOPE : null;
    }

    private Action decide(Frame frame) {
        return snapshots.rules().decide(classifier, Side.BUS, frame);
    }

    private Verdict spare(Frame frame, Drop reason) {
        spared.record(reason, frame.source());
        return send(frame, Passed.PLAIN);
    }

    private Verdict send(Frame frame, Passed verdict) {
        return device.send(frame.bytes(), frame.length()) ? verdict : Drop.SEND_FAILED;
    }
}
