package org.cep.authority.cli;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.cep.authority.history.AlarmRecord;
import org.cep.authority.history.Incident;
import org.cep.authority.history.Times;
import org.cep.host.cli.Table;

/** Alarms for people, with each consequence indented under its cause. */
final class AlarmText {
    private static final int MAX_CONSEQUENCES = 10;

    private AlarmText() {}

    /** With what each cause means and what to do about it. */
    static String standing(List<Incident> incidents, Instant now) {
        Table table = new Table("ID", "SINCE", "FOR", "LEVEL", "CEP", "ALARM", "DETAIL");
        incidents.forEach(incident -> add(table, incident, now, true));
        return table.toString();
    }

    static String past(List<Incident> incidents, Instant now) {
        Table table = new Table("ID", "RAISED", "LASTED", "LEVEL", "CEP", "ALARM", "DETAIL");
        incidents.forEach(incident -> add(table, incident, now, false));
        return table.toString();
    }

    private static void add(Table table, Incident incident, Instant now, boolean standing) {
        AlarmRecord cause = incident.cause();
        row(table, cause, "", now, standing);
        if (standing) {
            Stream.of(cause.meaning(), cause.advice())
                    .filter(text -> !text.isEmpty())
                    .forEach(text -> remark(table, "-> " + text));
        }
        incident.consequences().stream()
                .limit(MAX_CONSEQUENCES)
                .forEach(alarm -> row(table, alarm, "  + ", now, standing));
        int more = incident.consequences().size() - MAX_CONSEQUENCES;
        if (more > 0) {
            remark(
                    table,
                    "and " + more + " more that follow from alarm " + cause.id() + "; --json and --csv have them all");
        }
    }

    private static void row(Table table, AlarmRecord alarm, String indent, Instant now, boolean standing) {
        Duration length = alarm.duration(now);
        table.row(
                alarm.id(),
                Times.format(alarm.raised()),
                length.isZero() ? "-" : Times.format(length) + (alarm.isStanding() && !standing ? " so far" : ""),
                alarm.severity(),
                alarm.cep().isEmpty() ? "(authority)" : alarm.cep(),
                indent + alarm.kind(),
                alarm.detail());
        alarm.attack().ifPresent(attack -> remark(table, attack + ", from " + String.join(" ", attack.sources())));
        alarm.acknowledged().filter(_ -> indent.isEmpty()).ifPresent(word -> remark(table, word.toString()));
    }

    private static void remark(Table table, String text) {
        table.row("", "", "", "", "", "", text);
    }
}
