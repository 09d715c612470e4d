package org.cep.core.datapath;

import java.security.SecureRandom;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.cep.core.bypass.Classifier;
import org.cep.core.bypass.Side;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.directory.Stage;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Passed;
import org.cep.core.envelope.Seal;
import org.cep.core.envelope.Sealer;
import org.cep.core.envelope.Verdict;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.frame.FrameSink;
import org.cep.core.frame.MacAddress;
import org.cep.core.meter.FrameSamples;
import org.cep.core.meter.Meters;
import org.cep.core.plan.Mode;
import org.cep.core.table.ForwardingTable;
import org.cep.core.table.Lookup;
import org.cep.core.table.NameRow;
import org.cep.core.table.Route;
import org.cep.core.table.Source;
import org.cep.core.table.StreamRow;
import org.cep.core.wire.Bytes;
import org.jspecify.annotations.Nullable;

/** From the device to the bus, in the order that a frame meets each step. */
public final class Outbound implements Direction {
    private static final long NO_MISS = -1;

    private final Snapshots snapshots;
    private final FrameSink bus;
    private final SignatureQueue queue;
    private final KernelPath kernel;
    private final SecureRandom random;
    private final Sealer sealer;
    private final VerdictCounts counts = new VerdictCounts();
    private final VerdictCounts spared = new VerdictCounts();
    private final Meters meters = new Meters();
    private final FrameSamples samples = new FrameSamples();
    private final Classifier classifier = new Classifier();
    private final Lookup current = new Lookup();
    private final KeyWait keyWait = new KeyWait();
    private final AtomicLong missed = new AtomicLong(NO_MISS);
    private final AtomicLong sharedTagFrames = new AtomicLong();
    private long nowNanos;

    /** Why enforcing would drop the frame in hand, from where the stage spares it to the exit. */
    private @Nullable Drop sparedReason;

    public Outbound(Snapshots snapshots, FrameSink bus, SignatureQueue queue, KernelPath kernel, SecureRandom random) {
        this.snapshots = snapshots;
        this.bus = bus;
        this.queue = queue;
        this.kernel = kernel;
        this.random = random;
        sealer = new Sealer(bus);
    }

    @Override
    public Verdict process(byte[] bytes, int length, long arrivalNanos, long now) {
        ForwardingTable table = attend(now);
        Lookup frame = current.of(table, bytes, length);
        return count(frame, length < Frame.HEADER ? Drop.MALFORMED : applyRules(frame, table, arrivalNanos));
    }

    private Verdict applyRules(Lookup frame, ForwardingTable table, long arrivalNanos) {
        if (frame.frame().etherType() == EtherType.MAC_CONTROL) {
            return Drop.MAC_CONTROL;
        }
        return switch (snapshots.rules().decide(classifier, Side.DEVICE, frame.frame())) {
            case PROTECT -> route(frame, table, arrivalNanos);
            case BYPASS, BYPASS_AS_SIMULATED -> sendAsIs(frame, Passed.BYPASSED);

            case DROP -> Drop.RULE;
        };
    }

    private Verdict route(Lookup frame, ForwardingTable table, long arrivalNanos) {
        if (!(frame.source() instanceof Source.Own)) {
            return refuse(frame, table, Drop.UNBOUND_SOURCE);
        }
        Route route = frame.route(table);
        NameRow imitated = frame.names().foreign();
        if (imitated != null && imitated.stage() == Stage.ENFORCE) {
            return Drop.FOREIGN_STREAM;
        }
        if (imitated != null && frame.stream() == null) {
            return spare(frame, table, Drop.FOREIGN_STREAM);
        }
        if (imitated != null || (route == null && frame.stream() != null)) {
            return refuse(frame, table, Drop.FOREIGN_STREAM);
        }
        if (route == null) {
            missed.setRelease(frame.frame().destination());
            return refuse(frame, table, Drop.UNKNOWN_DESTINATION);
        }
        Seal seal = route.seal();
        if (seal == null && route.mode() == Mode.SEALED) {
            return keyWait.add(frame.frame(), arrivalNanos) ? Passed.HELD : Drop.KEY_TIMEOUT;
        }
        return seal == null || route.mode() == Mode.PLAIN
                ? sendPlain(frame, table)
                : seal(frame, table, route, seal, arrivalNanos);
    }

    /** Only an enforcing CEP stops what it cannot seal. */
    private Verdict refuse(Lookup frame, ForwardingTable table, Drop reason) {
        StreamRow stream = frame.stream();
        return (stream == null ? table.stage() : stream.stage()) == Stage.ENFORCE
                ? reason
                : spare(frame, table, reason);
    }

    private Verdict spare(Lookup frame, ForwardingTable table, Drop reason) {
        sparedReason = reason;
        spared.record(reason, frame.frame().source());
        return sendPlain(frame, table);
    }

    private Verdict sendPlain(Lookup frame, ForwardingTable table) {
        if (!queue.wouldOvertake(frame)) {
            return sendAsIs(frame, Passed.PLAIN);
        }
        Lookup copy = frame.copy(table);
        Drop reason = sparedReason;
        return queue.take(copy, () -> copy, later -> {
            sparedReason = reason;
            count(later, sendAsIs(later, Passed.PLAIN));
        });
    }

    private Verdict seal(Lookup frame, ForwardingTable table, Route route, Seal seal, long arrivalNanos) {
        if (seal.key().isInKernel()) {
            return giveBack(frame, table, arrivalNanos);
        }
        long counter = seal.key().draw();
        if (counter < 0) {
            return Drop.KEY_EXHAUSTED;
        }
        SignatureScheme.SigningKey signer = seal.key().signingKey();
        if (signer == null && !queue.wouldOvertake(frame)) {
            return sendSealed(frame, route, seal, counter, arrivalNanos, Sealer.UNSIGNED);
        }
        Lookup copy = frame.copy(table);
        return queue.take(
                copy,
                () -> signer == null
                        ? Sealer.UNSIGNED
                        : Bytes.of(signer.sign(
                                Sealer.toBeSigned(copy.frame(), seal.key().id(), counter), random)),
                signature -> count(copy, sendSealed(copy, route, seal, counter, arrivalNanos, signature)));
    }

    private Verdict giveBack(Lookup frame, ForwardingTable table, long arrivalNanos) {
        if (!queue.wouldOvertake(frame)) {
            return giveBackNow(frame, table, arrivalNanos);
        }
        Lookup copy = frame.copy(table);
        return queue.take(copy, () -> copy, later -> count(later, giveBackNow(later, table, arrivalNanos)));
    }

    /** The kernel refuses a frame only if its table is a later one. */
    @SuppressWarnings("ReferenceEquality") // a new table is a new object
    private Verdict giveBackNow(Lookup frame, ForwardingTable table, long arrivalNanos) {
        if (kernel.giveBack(Side.DEVICE, frame.frame(), nowNanos - arrivalNanos)) {
            return Passed.GIVEN_BACK;
        }
        ForwardingTable later = snapshots.table();
        return later == table
                ? Drop.SEND_FAILED
                : route(frame.of(later, frame.frame().bytes(), frame.frame().length()), later, arrivalNanos);
    }

    /** A frame that devices with no CEP must read, and that cannot stay readable, goes plain first. */
    private Verdict sendSealed(Lookup frame, Route route, Seal seal, long counter, long arrivalNanos, Bytes signature) {
        int mtu = Math.min(snapshots.busMtu(), snapshots.table().peerMtu());
        boolean showTrailer = route.showsTrailer();
        boolean twin = route.mode() == Mode.COMPATIBLE && !Sealer.staysReadable(frame.frame(), seal, showTrailer, mtu);
        boolean plainSent =
                !twin || bus.send(frame.frame().bytes(), frame.frame().length());
        if (seal.sharedTags() && frame.frame().isStream()) {
            sharedTagFrames.incrementAndGet();
        }
        Verdict verdict = sealer.seal(frame.frame(), seal, counter, arrivalNanos, signature, twin, showTrailer, mtu);
        return plainSent ? verdict : Drop.SEND_FAILED;
    }

    private Verdict sendAsIs(Lookup frame, Passed verdict) {
        return bus.send(frame.frame().bytes(), frame.frame().length()) ? verdict : Drop.SEND_FAILED;
    }

    /** The one exit. A frame that is held comes by again with its final verdict. */
    private Verdict count(Lookup frame, Verdict verdict) {
        if (verdict != Passed.HELD) {
            kernel.finished(Side.DEVICE, frame.frame());
        }
        meters.record(frame, verdict, nowNanos);
        samples.record(frame, verdict, sparedReason, 1, nowNanos);
        sparedReason = null;
        return counts.record(verdict, frame.frame().source());
    }

    /** Finishes with held frames, by the same table as the frame that follows, so that it cannot overtake them. */
    private ForwardingTable attend(long now) {
        nowNanos = now;
        queue.finishReturned();
        ForwardingTable table = snapshots.table();
        if (keyWait.isDue(table, now)) {
            for (KeyWait.Waiting waiting : keyWait.takeAll()) {
                Lookup frame = current.of(
                        table, waiting.frame().array(), waiting.frame().length());
                Verdict verdict =
                        waiting.isOverdue(now) ? Drop.KEY_TIMEOUT : route(frame, table, waiting.arrivalNanos());
                if (verdict != Passed.HELD) {
                    count(frame, verdict);
                }
            }
        }
        return table;
    }

    @Override
    public void idle(long now) {
        attend(now);
    }

    @Override
    public void oversized(byte[] header) {
        count(current.of(snapshots.table(), header, Frame.HEADER), Drop.OVERSIZED);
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

    /** How many GOOSE and SV frames were sealed with shared tags. Any thread may call. */
    public long sharedTagFrames() {
        return sharedTagFrames.get();
    }

    /** Takes in what the kernel path has noted of the same. Any thread may call. */
    public void addFromKernel(long sharedTags, Optional<MacAddress> miss) {
        sharedTagFrames.addAndGet(sharedTags);
        miss.ifPresent(address -> missed.set(address.bits()));
    }

    /** The last unicast destination that the directory lacked, once. Any thread may call. */
    public Optional<MacAddress> takeMiss() {
        long address = missed.getAndSet(NO_MISS);
        return address == NO_MISS ? Optional.empty() : Optional.of(new MacAddress(address));
    }

    SignatureQueue queue() {
        return queue;
    }
}
