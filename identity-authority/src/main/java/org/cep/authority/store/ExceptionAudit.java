package org.cep.authority.store;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.cep.authority.audit.Change;
import org.cep.authority.history.AlarmRecord;
import org.cep.authority.history.Times;
import org.cep.core.alarm.Alarm;

/** Puts each use of {@code cep allow} into the audit log, in the transaction that stores its alarm. */
final class ExceptionAudit {
    /** The audit log is never pruned, so a CEP must not be able to fill it. The alarm history has the rest. */
    static final int MAX_PER_HOUR = 256;

    private final Database database;
    private final AlarmTable alarms;
    private final Map<String, Integer> entriesThisHour = new HashMap<>();
    private Instant hour = Instant.EPOCH;

    ExceptionAudit(Database database, AlarmTable alarms) {
        this.database = database;
        this.alarms = alarms;
    }

    /** To be called before the alarm is stored. */
    void record(AlarmRecord alarm, Instant now) {
        if (!alarm.kind().equals(Alarm.Kind.EXCEPTION_OPEN.label())) {
            return;
        }
        Optional<AlarmRecord> stored = alarms.find(alarm.id());
        if (stored.isEmpty()) {
            append(alarm, "opened", alarm.raised(), now);
        }
        if (stored.map(AlarmRecord::isStanding).orElse(true)) {
            alarm.cleared().ifPresent(time -> append(alarm, "closed", time, now));
        }
    }

    private void append(AlarmRecord alarm, String verb, Instant time, Instant now) {
        if (!now.truncatedTo(ChronoUnit.HOURS).equals(hour)) {
            hour = now.truncatedTo(ChronoUnit.HOURS);
            entriesThisHour.clear();
        }
        if (entriesThisHour.merge(alarm.cep(), 1, Integer::sum) <= MAX_PER_HOUR) {
            database.audit()
                    .append(Change.of(
                            "exception",
                            alarm.cep() + " on bus " + alarm.bus() + " " + verb + " " + alarm.subject()
                                    + " of cep allow",
                            "at " + Times.format(time) + ": " + alarm.detail()));
        }
    }
}
