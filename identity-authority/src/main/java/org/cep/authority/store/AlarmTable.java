package org.cep.authority.store;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.cep.authority.audit.Change;
import org.cep.authority.history.Acknowledgement;
import org.cep.authority.history.AlarmKey;
import org.cep.authority.history.AlarmRecord;
import org.cep.authority.history.AttackRecord;
import org.cep.authority.history.AttackSample;
import org.cep.authority.history.HistoryQuery;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** The stored alarms, with their acknowledgements and sample frames. Only the serving authority adds alarms. */
public final class AlarmTable {
    public static final int MAX_NOTE = 500;

    private static final String SELECT =
            "SELECT * FROM alarm LEFT JOIN acknowledgement ON alarm.id = acknowledgement.alarm ";

    private final Database database;
    private final Sql sql;

    AlarmTable(Database database, Sql sql) {
        this.database = database;
        this.sql = sql;
    }

    public Optional<AlarmRecord> find(long id) {
        return sql.query(SELECT + "WHERE id = ?", AlarmTable::alarm, id).stream()
                .findFirst();
    }

    /** The oldest first. */
    public List<AlarmRecord> standing() {
        return sql.query(SELECT + "WHERE cleared IS NULL ORDER BY raised, id", AlarmTable::alarm);
    }

    /** The newest first. */
    public List<AlarmRecord> latest(HistoryQuery query, int limit) {
        return sql.query(
                SELECT + """
                WHERE (cleared IS NULL OR cleared >= ?1) AND raised <= ?2 AND (?3 = '' OR bus IN (?3, ''))
                AND ?4 IN ('', cep) AND ?5 IN ('', kind)
                AND (?6 = '' OR instr(lower(cep || ' ' || kind || ' ' || subject || ' ' || detail), lower(?6)))
                ORDER BY raised DESC, id DESC LIMIT ?7""",
                AlarmTable::alarm,
                query.from().toEpochMilli(),
                query.until().toEpochMilli(),
                query.bus(),
                query.cep(),
                query.kind(),
                query.text(),
                limit);
    }

    /** The alarms that follow from this one, however indirectly, the oldest first. */
    public List<AlarmRecord> consequences(long id) {
        return sql.query("""
                WITH RECURSIVE folded(member) AS (VALUES (?1) UNION SELECT id FROM alarm, folded WHERE cause = member)
                """ + SELECT + "WHERE id IN folded AND id != ?1 ORDER BY id", AlarmTable::alarm, id);
    }

    /** The oldest first. {@link AttackSample#pcapng} makes a file of them. */
    public List<AttackSample> samples(long alarm) {
        return sql.query(
                "SELECT time, reason, length, frame FROM sample WHERE alarm = ? ORDER BY time, rowid",
                row -> new AttackSample(
                        alarm, time(row, "time"), row.getString(2), row.getInt(3), Bytes.of(row.getBytes(4))),
                alarm);
    }

    /**
     * Acknowledges an alarm and whatever follows from it, with an entry in the audit log. A serving authority notices
     * within two seconds.
     *
     * @return those that had not been acknowledged before
     */
    public List<AlarmRecord> acknowledge(long id, String by, String note) {
        if (note.length() > MAX_NOTE) {
            throw new Problem("the note is longer than " + MAX_NOTE + " characters");
        }
        Acknowledgement word = new Acknowledgement(Instant.now(), Text.printable(by), Text.printable(note));
        return database.atomically(() -> {
            AlarmRecord named = find(id).orElseThrow(() -> new Problem("there is no alarm " + id));
            List<AlarmRecord> fresh = sql.query(
                    """
                    WITH RECURSIVE folded(member) AS (VALUES (?) UNION SELECT id FROM alarm, folded WHERE cause = member)
                    """ + SELECT + "WHERE id IN folded AND number IS NULL ORDER BY id", AlarmTable::alarm, id);
            fresh.forEach(alarm -> sql.execute(
                    "INSERT INTO acknowledgement (alarm, time, actor, note) VALUES (?, ?, ?, ?)",
                    alarm.id(),
                    word.time().toEpochMilli(),
                    word.by(),
                    word.note()));
            if (!fresh.isEmpty()) {
                database.audit()
                        .append(Change.of(
                                "acknowledgement",
                                "acknowledged alarm " + id + ", " + named.kind()
                                        + (named.cep().isEmpty() ? "" : " at " + named.cep()),
                                "by " + word.by() + (note.isEmpty() ? "" : ": " + word.note())));
            }
            return fresh.stream().map(alarm -> alarm.with(word)).toList();
        });
    }

    /** The alarms of the acknowledgements that follow this one, by the acknowledgement's number. */
    public NavigableMap<Long, AlarmRecord> acknowledgedAfter(long number) {
        NavigableMap<Long, AlarmRecord> found = new TreeMap<>();
        sql.query(SELECT + "WHERE number > ?", row -> Map.entry(row.getLong("number"), alarm(row)), number)
                .forEach(entry -> found.put(entry.getKey(), entry.getValue()));
        return found;
    }

    /** The number of the latest acknowledgement, or 0. */
    public long lastAcknowledgement() {
        return lastNumber("acknowledgement");
    }

    /** The highest id that an alarm has had, or 0. */
    public long lastId() {
        return lastNumber("alarm");
    }

    void put(AlarmRecord alarm) {
        sql.execute(
                "REPLACE INTO alarm VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                alarm.id(),
                alarm.bus(),
                alarm.cep(),
                alarm.kind(),
                alarm.subject(),
                alarm.detail(),
                alarm.raised().toEpochMilli(),
                alarm.cleared().map(Instant::toEpochMilli).orElse(null),
                alarm.cause(),
                alarm.attack()
                        .map(attack -> String.join("\n", attack.sources()))
                        .orElse(null),
                alarm.attack()
                        .map(attack -> String.join("\n", attack.reasons()))
                        .orElse(null),
                alarm.attack().map(AttackRecord::frames).orElse(null),
                alarm.attack().map(AttackRecord::delivered).orElse(null),
                alarm.attack().map(attack -> attack.first().toEpochMilli()).orElse(null),
                alarm.attack().map(attack -> attack.last().toEpochMilli()).orElse(null));
    }

    void put(AttackSample sample) {
        sql.execute(
                "INSERT INTO sample SELECT ?1, ?2, ?3, ?4, ?5 WHERE (SELECT count(*) FROM sample WHERE alarm = ?1) < ?6",
                sample.alarm(),
                sample.time().toEpochMilli(),
                sample.reason(),
                sample.length(),
                sample.frame().array(),
                History.SAMPLES_PER_ALARM);
    }

    private long lastNumber(String table) {
        return sql.query(
                        "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = ?",
                        row -> row.getLong(1),
                        table)
                .getFirst();
    }

    private static AlarmRecord alarm(ResultSet row) throws SQLException {
        return new AlarmRecord(
                row.getLong("id"),
                new AlarmKey(
                        row.getString("bus"), row.getString("cep"), row.getString("kind"), row.getString("subject")),
                row.getString("detail"),
                time(row, "raised"),
                row.getObject("cleared") == null ? Optional.empty() : Optional.of(time(row, "cleared")),
                row.getObject("number") == null
                        ? Optional.empty()
                        : Optional.of(
                                new Acknowledgement(time(row, "time"), row.getString("actor"), row.getString("note"))),
                row.getLong("cause"),
                row.getObject("frames") == null ? Optional.empty() : Optional.of(attack(row)));
    }

    private static AttackRecord attack(ResultSet row) throws SQLException {
        return new AttackRecord(
                row.getString("sources").lines().toList(),
                row.getString("reasons").lines().toList(),
                row.getLong("frames"),
                row.getLong("delivered"),
                time(row, "first_frame"),
                time(row, "last_frame"));
    }

    private static Instant time(ResultSet row, String column) throws SQLException {
        return Instant.ofEpochMilli(row.getLong(column));
    }
}
