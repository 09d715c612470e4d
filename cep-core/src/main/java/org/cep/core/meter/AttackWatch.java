package org.cep.core.meter;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.cep.core.alarm.Alarm;
import org.cep.core.control.Journal;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Envelope;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.cep.core.frame.StreamHeader;
import org.cep.core.table.ForwardingTable;
import org.cep.core.wire.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Raises an alarm for each protected stream that refused frames claim to be, and keeps a few of those frames. Not for two
 * threads at once.
 */
public final class AttackWatch {
    /** How long an alarm stands after its last frame was noticed. */
    private static final long HOLD_NANOS = FrameSamples.DROPS_KEPT_NANOS;

    private static final int MAX_STREAMS = 128;
    private static final Set<Drop> HOSTILE = EnumSet.of(
            Drop.UNPROTECTED,
            Drop.UNKNOWN_SOURCE,
            Drop.NO_KEY,
            Drop.FOREIGN_STREAM,
            Drop.BAD_TAG,
            Drop.BAD_SUBSCRIBER_TAG,
            Drop.BAD_SIGNATURE,
            Drop.STALE,
            Drop.REPLAY,
            Drop.OUT_OF_ORDER);

    private record Kind(boolean fromBus, long id, long firstNanos) {}

    /** How many frames of one kind have been judged, and a later reading that waits for that. */
    private static final class Progress {
        long judged;

        @Nullable
        FrameSample waiting;
    }

    private final FrameSamples outbound;
    private final FrameSamples inbound;
    private final KeyChanges keys = new KeyChanges();
    private final Map<String, AttackTally> attacks = new LinkedHashMap<>();
    private final Map<Drop, Long> unsampled = new EnumMap<>(Drop.class);
    private final Deque<Journal.Sample> kept = new ArrayDeque<>();
    private Map<Kind, Progress> progress = Map.of();
    private long keptCount;
    private long observedNanos;

    private boolean encrypting;

    public AttackWatch(FrameSamples outbound, FrameSamples inbound) {
        this.outbound = outbound;
        this.inbound = inbound;
    }

    /** Should be called at least once a second. */
    public List<Alarm> observe(ForwardingTable table, List<Flow> flows, long nowNanos) {
        attacks.values().removeIf(attack -> nowNanos - attack.noticedNanos() >= HOLD_NANOS);
        keys.observe(table, nowNanos);
        encrypting = table.algorithms().stream().anyMatch(FrameAlgorithm::encrypts);
        ClaimedStreams claimed = new ClaimedStreams(table, flows);
        Map<Kind, Progress> earlier = progress;
        progress = new HashMap<>();
        for (boolean fromBus : List.of(false, true)) {
            for (FrameSample sample : (fromBus ? inbound : outbound).read(nowNanos)) {
                reason(sample).ifPresent(reason -> {
                    Kind kind = new Kind(fromBus, sample.id(), sample.firstNanos());
                    Progress known = earlier.getOrDefault(kind, new Progress());
                    progress.put(kind, known);
                    if (sample.count() > known.judged) {
                        judge(
                                sample,
                                reason,
                                fromBus ? claimed.fromBus(sample) : claimed.fromDevice(sample),
                                known,
                                flows,
                                nowNanos);
                    }
                });
            }
        }
        addUnsampled(flows, nowNanos);
        observedNanos = nowNanos;
        return attacks.values().stream().map(AttackTally::alarm).toList();
    }

    /** The latest frames that were kept, the oldest first. */
    public List<Journal.Sample> samples() {
        return List.copyOf(kept);
    }

    private static Optional<Drop> reason(FrameSample sample) {
        return (sample.verdict() instanceof Drop drop ? Optional.of(drop) : sample.spared()).filter(HOSTILE::contains);
    }

    private void judge(
            FrameSample sample,
            Drop reason,
            Optional<ClaimedStreams.Claim> claim,
            Progress known,
            List<Flow> flows,
            long nowNanos) {
        // Before enforce, the publisher's own frames come plain, or under a key that is not held yet.
        boolean expected = sample.spared().isPresent()
                && (reason == Drop.UNPROTECTED || reason == Drop.NO_KEY)
                && claim.filter(ClaimedStreams.Claim::ownSource).isPresent();
        FrameSample ripe = sample;
        if (claim.isPresent() && !expected && reason == Drop.NO_KEY) {
            // Only a later frame that opens shows that the key was not simply on its way.
            FrameSample waiting = Objects.requireNonNullElse(known.waiting, sample);
            boolean overtaken = opensSince(waiting, flows, nowNanos);
            known.waiting = overtaken ? null : waiting;
            if (!overtaken) {
                return;
            }
            ripe = waiting;
        }
        boolean starting = reason == Drop.UNKNOWN_SOURCE
                ? keys.isOfAPeer(ripe)
                : (reason == Drop.NO_KEY || reason == Drop.REPLAY) && !keys.hadSettled(ripe);
        if (claim.isPresent() && !expected && !starting) {
            add(claim.get().stream(), ripe, reason, known.judged, nowNanos);
        }
        known.judged = ripe.count();
    }

    private static boolean opensSince(FrameSample sample, List<Flow> flows, long nowNanos) {
        Optional<MacAddress> source = Optional.of(new MacAddress(sample.frame().source()));
        return flows.stream()
                .anyMatch(flow -> !flow.sending()
                        && flow.sealed()
                        && flow.source().equals(source)
                        && flow.quietNanos().orElse(Long.MAX_VALUE) < nowNanos - sample.lastNanos());
    }

    private void add(String stream, FrameSample sample, Drop reason, long judged, long nowNanos) {
        long fromNanos = judged == 0 ? sample.firstNanos() : sample.lastNanos();
        tally(stream, fromNanos, nowNanos).ifPresent(attack -> {
            attack.add(
                    new MacAddress(sample.frame().source()),
                    reason,
                    sample.count() - judged,
                    sample.spared().isPresent(),
                    fromNanos,
                    sample.lastNanos());
            if (attack.wants(sample)) {
                kept.add(new Journal.Sample(
                        ++keptCount, stream, reason.label(), fromNanos, sample.length(), shareable(sample, reason)));
                if (kept.size() > Journal.MAX_SAMPLES) {
                    kept.remove();
                }
            }
        });
    }

    /** Noise can fill the room for samples. Each stream's meter still shows its last drop, which counts as one frame. */
    private void addUnsampled(List<Flow> flows, long nowNanos) {
        for (Drop reason : HOSTILE) {
            long count = inbound.unsampled(reason);
            if (count > unsampled.getOrDefault(reason, 0L) && reason != Drop.NO_KEY) {
                unsampled.put(reason, count);
                flows.stream()
                        .filter(flow -> !flow.sending() && ClaimedStreams.isProtected(flow))
                        .forEach(flow -> flow.lastDrop()
                                .filter(drop -> drop.reason() == reason && drop.agoNanos() <= nowNanos - observedNanos)
                                .ifPresent(drop -> addOne(flow.name(), drop, nowNanos)));
            }
        }
    }

    private void addOne(String stream, Flow.LastDrop drop, long nowNanos) {
        long atNanos = nowNanos - drop.agoNanos();
        AttackTally known = attacks.get(stream);
        if (known == null || atNanos - known.lastNanos() > 0) {
            tally(stream, atNanos, nowNanos)
                    .ifPresent(attack -> attack.add(drop.source(), drop.reason(), 1, false, atNanos, atNanos));
        }
    }

    private Optional<AttackTally> tally(String stream, long firstNanos, long nowNanos) {
        Optional<AttackTally> tally = Optional.ofNullable(
                attacks.size() < MAX_STREAMS
                        ? attacks.computeIfAbsent(stream, _ -> new AttackTally(stream, firstNanos))
                        : attacks.get(stream));
        tally.ifPresent(attack -> attack.notice(nowNanos));
        return tally;
    }

    /** Reports are not encrypted, so of a frame that may have been, only the part up to its name leaves the CEP. */
    private Bytes shareable(FrameSample sample, Drop reason) {
        Frame frame = sample.frame();
        if (!encrypting || reason == Drop.UNPROTECTED || new Envelope().wrap(frame)) {
            return sample.bytes();
        }
        StreamHeader header = new StreamHeader();
        header.wrap(frame);
        int end = header.nameLength() > 0 ? header.nameOffset() + header.nameLength() : Frame.HEADER;
        return Bytes.of(Arrays.copyOf(frame.bytes(), end));
    }
}
