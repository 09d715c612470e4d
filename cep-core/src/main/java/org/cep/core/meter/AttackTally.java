package org.cep.core.meter;

import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;
import java.util.TreeSet;
import org.cep.core.alarm.Alarm;
import org.cep.core.alarm.Attack;
import org.cep.core.envelope.Drop;
import org.cep.core.frame.MacAddress;

/** The frames of one attack on one stream, added up as they are found. */
final class AttackTally {
    private static final int MAX_SAMPLES = 16;
    private static final int MAX_NAMED = 2;

    private final String stream;
    private final SequencedSet<String> sources = new LinkedHashSet<>();
    private final Set<Drop> reasons = EnumSet.noneOf(Drop.class);
    private final Set<Long> sampled = new HashSet<>();
    private long frames;
    private long delivered;
    private long firstNanos;
    private long lastNanos;
    private long noticedNanos;

    AttackTally(String stream, long firstNanos) {
        this.stream = stream;
        this.firstNanos = firstNanos;
        lastNanos = firstNanos;
    }

    void add(MacAddress source, Drop reason, long count, boolean spared, long fromNanos, long untilNanos) {
        sources.addFirst(source.toString());
        if (sources.size() > Attack.MAX_LISTED) {
            sources.removeLast();
        }
        reasons.add(reason);
        frames += count;
        delivered += spared ? count : 0;
        firstNanos += Math.min(0, fromNanos - firstNanos);
        lastNanos += Math.max(0, untilNanos - lastNanos);
    }

    /** True once for each kind of frame, while there is room. */
    boolean wants(FrameSample sample) {
        return sampled.size() < MAX_SAMPLES && sampled.add(sample.id());
    }

    /** Frames are noticed late if they came while only the kernel path ran. */
    void notice(long nowNanos) {
        noticedNanos = nowNanos;
    }

    long noticedNanos() {
        return noticedNanos;
    }

    long lastNanos() {
        return lastNanos;
    }

    /** The detail has no count, so that it holds still in a log. */
    Alarm alarm() {
        List<String> labels = reasons.stream().map(Drop::label).toList();
        String detail = "frames from "
                + (sources.size() > MAX_NAMED ? "several addresses" : String.join(" and ", new TreeSet<>(sources)))
                + " claim to be " + stream + ", and "
                + (delivered > 0 ? "only the stage lets some in: " : "are dropped as ")
                + String.join(", ", labels);
        return new Alarm(
                Alarm.Kind.STREAM_ATTACKED,
                detail,
                stream,
                "",
                Optional.of(new Attack(List.copyOf(sources), labels, frames, delivered, firstNanos, lastNanos)));
    }
}
