package org.cep.core.control;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.cep.core.alarm.Alarm;
import org.cep.core.alarm.Attack;
import org.cep.core.alarm.LongestWording;

/** Notes when each of a CEP's alarms is raised and cleared, and keeps the latest for the authority. For one thread. */
public final class AlarmJournal {
    private record Key(Alarm.Kind kind, String subject) {}

    private record Standing(Alarm alarm, long raisedNanos, LongestWording wording) {}

    private final long run;
    private final long startedNanos;
    private final Deque<Journal.Ended> ended = new ArrayDeque<>();

    private Map<Key, Standing> standing = Map.of();
    private long endedCount;

    public AlarmJournal(long run, long startedNanos) {
        this.run = run;
        this.startedNanos = startedNanos;
    }

    /** Takes all the alarms that stand now, and returns them with their times. Those of one kind and subject become one. */
    public List<Episode> observe(List<Alarm> alarms, long nowNanos) {
        Map<Key, Alarm> merged = new LinkedHashMap<>();
        alarms.forEach(alarm -> merged.merge(
                new Key(alarm.kind(), alarm.subject()),
                alarm,
                (one, other) -> one.saying(one.detail() + "; " + other.detail())));
        Map<Key, Standing> now = new LinkedHashMap<>();
        merged.forEach((key, alarm) -> {
            Standing before = standing.get(key);
            now.put(
                    key,
                    before == null
                            ? new Standing(
                                    alarm,
                                    alarm.attack().map(Attack::firstNanos).orElse(nowNanos),
                                    new LongestWording(alarm.detail(), nowNanos))
                            : new Standing(alarm, before.raisedNanos, before.wording));
        });
        standing.forEach((key, before) -> {
            before.wording.observe(now.getOrDefault(key, before).alarm.detail(), nowNanos);
            if (!now.containsKey(key)) {
                Alarm last =
                        before.alarm.attack().isPresent() ? before.alarm : before.alarm.saying(before.wording.text());
                ended.add(new Journal.Ended(++endedCount, Episode.of(last, before.raisedNanos), nowNanos));
                if (ended.size() > Journal.MAX_ENDED) {
                    ended.remove();
                }
            }
        });
        standing = now;
        return now.values().stream()
                .map(one -> Episode.of(one.alarm, one.raisedNanos))
                .toList();
    }

    public Journal read(List<Journal.Sample> samples, long nowNanos) {
        return new Journal(run, startedNanos, nowNanos, List.copyOf(ended), samples);
    }
}
