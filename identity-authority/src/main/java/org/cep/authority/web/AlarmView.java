package org.cep.authority.web;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.cep.authority.history.AlarmRecord;
import org.cep.authority.history.Incident;
import org.cep.authority.history.Severity;
import org.cep.authority.history.Times;

/**
 * An alarm with what follows from it.
 *
 * @param alike the same alarm at other CEPs, as when an algorithm is withdrawn from all of them
 */
record AlarmView(Severity grade, ObjectNode alarm, Excerpt<ObjectNode> consequences, Excerpt<ObjectNode> alike) {
    private static final int MAX_FOLDED = 10;

    /** Keeps the order. */
    static Excerpt<AlarmView> of(List<Incident> incidents, int limit, Instant now) {
        Map<Object, List<Incident>> groups = new LinkedHashMap<>();
        incidents.forEach(incident -> groups.computeIfAbsent(likeness(incident), _ -> new ArrayList<>())
                .add(incident));
        return Excerpt.of(
                List.copyOf(groups.values()),
                limit,
                group -> new AlarmView(
                        group.getFirst().severity(),
                        json(group.getFirst().cause(), now),
                        Excerpt.of(group.getFirst().consequences(), MAX_FOLDED, alarm -> json(alarm, now)),
                        Excerpt.of(group.subList(1, group.size()), MAX_FOLDED, other -> json(other.cause(), now))));
    }

    /** As {@code cep-authority alarms --json} has it, and for how long it stood. */
    static ObjectNode json(AlarmRecord alarm, Instant now) {
        return alarm.json().put("duration", Times.format(alarm.duration(now)));
    }

    private static Object likeness(Incident incident) {
        AlarmRecord alarm = incident.cause();
        return alarm.isStanding()
                        && alarm.severity() == Severity.WARNING
                        && incident.consequences().isEmpty()
                ? List.of(
                        alarm.kind(),
                        alarm.subject(),
                        alarm.detail(),
                        alarm.acknowledged().isPresent())
                : alarm.id();
    }
}
