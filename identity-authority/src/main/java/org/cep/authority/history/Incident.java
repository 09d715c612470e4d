package org.cep.authority.history;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An alarm that no other explains, with those that follow from it. */
public record Incident(AlarmRecord cause, List<AlarmRecord> consequences) {
    /** Faults before warnings, then what explains most, then the oldest. */
    public static final Comparator<Incident> WORST_FIRST = Comparator.comparing(Incident::severity)
            .thenComparingInt(incident -> -incident.consequences.size())
            .thenComparing(incident -> incident.cause.raised())
            .thenComparingLong(incident -> incident.cause.id());

    /** Keeps the order. An alarm whose cause is not among these stands alone. */
    public static List<Incident> fold(List<AlarmRecord> alarms) {
        Map<Long, AlarmRecord> byId = new HashMap<>();
        alarms.forEach(alarm -> byId.put(alarm.id(), alarm));
        Map<Long, List<AlarmRecord>> byRoot =
                alarms.stream().collect(Collectors.groupingBy(alarm -> root(alarm, byId)));
        return alarms.stream()
                .filter(alarm -> byRoot.containsKey(alarm.id()))
                .map(cause -> new Incident(
                        cause,
                        byRoot.getOrDefault(cause.id(), List.of()).stream()
                                .filter(alarm -> alarm.id() != cause.id())
                                .toList()))
                .toList();
    }

    /** The cause and then its consequences. */
    public Stream<AlarmRecord> alarms() {
        return Stream.concat(Stream.of(cause), consequences.stream());
    }

    /** That of its worst alarm. */
    public Severity severity() {
        return Collections.min(alarms().map(AlarmRecord::severity).toList());
    }

    /** Alarms that blame each other in a circle all stand alone. */
    private static long root(AlarmRecord alarm, Map<Long, AlarmRecord> byId) {
        Set<Long> seen = new HashSet<>();
        for (AlarmRecord at = alarm; seen.add(at.id()); ) {
            AlarmRecord cause = byId.get(at.cause());
            if (cause == null) {
                return at.id();
            }
            at = cause;
        }
        return alarm.id();
    }
}
