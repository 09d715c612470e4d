package org.cep.authority.station;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.authority.history.AlarmChange;
import org.cep.authority.history.AlarmKey;
import org.cep.authority.history.AlarmRecord;
import org.cep.authority.history.AttackRecord;
import org.cep.core.alarm.LongestWording;

/** The alarms that stand and those that have just cleared, with what has changed in them. It knows nothing of reports. */
final class Alarms {
    /** How long a cleared alarm is kept for its cause or its consequences, which other CEPs may yet hand over. */
    private static final long RECENT_NANOS = 60_000_000_000L;

    private static final int MAX_RECENT = 10_000;
    private static final int MAX_UNSTORED = 50_000;

    private static final class Entry {
        AlarmRecord record;
        String peer = "";
        final LongestWording wording;
        long clearedNanos;

        Entry(AlarmRecord record, long nowNanos) {
            this.record = record;
            wording = new LongestWording(record.detail(), nowNanos);
        }
    }

    private final Map<AlarmKey, Entry> standing = new LinkedHashMap<>();
    private final Deque<Entry> recent = new ArrayDeque<>();
    private final SequencedMap<Long, AlarmRecord> unstored = new LinkedHashMap<>();
    private final List<Map.Entry<AlarmChange.Type, Entry>> changes = new ArrayList<>();
    private long lastId;
    private long nowNanos;

    Alarms(List<AlarmRecord> stored, long lastId, long nowNanos) {
        this.lastId = lastId;
        this.nowNanos = nowNanos;
        stored.forEach(alarm -> standing.put(alarm.key(), new Entry(alarm, nowNanos)));
    }

    void advance(long newNanos) {
        nowNanos = newNanos;
        while (!recent.isEmpty()
                && (recent.size() > MAX_RECENT || nowNanos - recent.element().clearedNanos > RECENT_NANOS)) {
            recent.remove();
        }
    }

    /** The oldest first. */
    List<AlarmRecord> standing() {
        return standing.values().stream().map(entry -> entry.record).toList();
    }

    Optional<AlarmRecord> standing(AlarmKey key) {
        return Optional.ofNullable(standing.get(key)).map(entry -> entry.record);
    }

    /** The alarm of this key that stood at that time, give or take a little, if it stands or has just cleared. */
    Optional<AlarmRecord> at(AlarmKey key, Instant time) {
        AlarmRecord moment = new AlarmRecord(0, key, "", time).clearedAt(time);
        return Stream.concat(recent.stream(), Stream.ofNullable(standing.get(key)))
                .map(entry -> entry.record)
                .filter(alarm -> alarm.key().equals(key) && overlap(alarm, moment))
                .findFirst();
    }

    /** Raises the alarm, or brings it up to date. */
    void stand(AlarmKey key, String peer, String detail, Optional<AttackRecord> attack, Instant raised) {
        Entry entry = standing.computeIfAbsent(key, _ -> raise(key, detail, raised));
        entry.peer = peer;
        entry.wording.observe(detail, nowNanos);
        update(entry, entry.record.with(detail, steady(entry.record.attack(), attack)));
    }

    /** Clears the alarm if it stands. */
    void clear(AlarmKey key, Instant time) {
        Entry entry = standing.remove(key);
        if (entry != null) {
            close(
                    entry,
                    entry.record
                            .with(entry.wording.text(), entry.record.attack())
                            .clearedAt(time));
        }
    }

    /** Takes in an alarm that is over: the end of the one that stands, or else one that was never seen standing. */
    void ended(
            AlarmKey key, String peer, String detail, Optional<AttackRecord> attack, Instant raised, Instant cleared) {
        Entry entry =
                standing(key).filter(alarm -> !alarm.raised().isAfter(cleared)).isPresent()
                        ? requireNonNull(standing.remove(key))
                        : raise(key, detail, raised);
        entry.peer = peer;
        close(
                entry,
                entry.record.with(detail, steady(entry.record.attack(), attack)).clearedAt(cleared));
    }

    void acknowledged(AlarmRecord stored) {
        Entry entry = standing.get(stored.key());
        if (entry != null && entry.record.id() == stored.id()) {
            entry.record = entry.record.with(stored.acknowledged().orElseThrow());
        } else {
            entry = new Entry(stored, nowNanos);
        }
        changes.add(Map.entry(AlarmChange.Type.ACKNOWLEDGED, entry));
    }

    /** A standing alarm takes the likeliest cause that stands too. It keeps the last when that clears first. */
    void findCauses() {
        Map<AlarmKey, List<Entry>> byKey = Stream.concat(standing.values().stream(), recent.stream())
                .collect(Collectors.groupingBy(entry -> entry.record.key(), LinkedHashMap::new, Collectors.toList()));
        Map<AlarmKey, AlarmKey> index = Causes.index(byKey.keySet());
        Stream.concat(standing.values().stream(), recent.stream().filter(entry -> entry.record.cause() == 0))
                .forEach(entry -> Causes.candidates(entry.record.key(), entry.peer)
                        .flatMap(candidate -> Stream.ofNullable(index.get(candidate)))
                        .flatMap(key -> byKey.getOrDefault(key, List.of()).stream())
                        .map(cause -> cause.record)
                        .filter(cause -> entry.record.isStanding() ? cause.isStanding() : overlap(cause, entry.record))
                        .findFirst()
                        .ifPresent(cause -> update(entry, entry.record.causedBy(cause.id()))));
    }

    /** Since the last call, in order. */
    List<AlarmChange> takeChanges() {
        List<AlarmChange> taken = changes.stream()
                .map(change -> new AlarmChange(change.getKey(), change.getValue().record))
                .toList();
        changes.clear();
        return taken;
    }

    List<AlarmRecord> takeUnstored() {
        List<AlarmRecord> taken = List.copyOf(unstored.values());
        unstored.clear();
        return taken;
    }

    private Entry raise(AlarmKey key, String detail, Instant raised) {
        Entry entry = new Entry(new AlarmRecord(++lastId, key, detail, raised), nowNanos);
        store(entry.record);
        changes.add(Map.entry(AlarmChange.Type.RAISED, entry));
        return entry;
    }

    private void close(Entry entry, AlarmRecord cleared) {
        update(entry, cleared);
        entry.clearedNanos = nowNanos;
        recent.add(entry);
        changes.add(Map.entry(AlarmChange.Type.CLEARED, entry));
    }

    private void update(Entry entry, AlarmRecord record) {
        if (!record.equals(entry.record)) {
            entry.record = record;
            store(record);
        }
    }

    private void store(AlarmRecord record) {
        unstored.put(record.id(), record);
        if (unstored.size() > MAX_UNSTORED) {
            unstored.pollFirstEntry();
        }
    }

    /** Each report gives the same times a little differently, so they move only with the count. */
    private static Optional<AttackRecord> steady(Optional<AttackRecord> known, Optional<AttackRecord> reported) {
        return known.map(AttackRecord::frames).equals(reported.map(AttackRecord::frames)) ? known : reported;
    }

    /** Within the few seconds by which two CEPs may notice the same thing apart. */
    private static boolean overlap(AlarmRecord one, AlarmRecord other) {
        return !endsBefore(one, other) && !endsBefore(other, one);
    }

    private static boolean endsBefore(AlarmRecord one, AlarmRecord other) {
        return one.cleared()
                .filter(end -> end.plusSeconds(3).isBefore(other.raised()))
                .isPresent();
    }
}
