package org.cep.authority.store;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.cep.authority.history.AlarmRecord;
import org.cep.authority.history.CepRecord;
import org.cep.authority.history.DropCount;
import org.cep.authority.history.HistoryBatch;
import org.cep.authority.history.HistoryQuery;

/** What the authority remembers of the station's running, bounded by age and size. Times are in milliseconds of UTC. */
public final class History {
    public static final Duration MAX_AGE = Duration.ofDays(400);
    public static final int MAX_ALARMS = 100_000;
    static final int SAMPLES_PER_ALARM = 16;

    /** So that one CEP whose alarm comes and goes does not push out the others'. */
    private static final int MAX_ALARMS_PER_CEP = 10_000;

    private static final int MAX_COUNTS = 500_000;
    private static final int MAX_SAMPLES = 4096;
    private static final String COUNTS =
            " FROM drop_count WHERE hour > ?1 - 3600000 AND hour <= ?2 AND ?3 IN ('', bus) AND ?4 IN ('', cep) ";

    /** When a serving authority last wrote, and whether that was as it stopped. */
    public record Mark(Instant time, boolean stopped) {}

    private final Database database;
    private final Sql sql;
    private final AlarmTable alarms;
    private final CepTable ceps;
    private final ExceptionAudit exceptions;

    History(Database database, Sql sql) {
        this.database = database;
        this.sql = sql;
        alarms = new AlarmTable(database, sql);
        ceps = new CepTable(sql);
        exceptions = new ExceptionAudit(database, alarms);
    }

    public AlarmTable alarms() {
        return alarms;
    }

    /** For each hour, CEP and reason, the oldest first. The query's kind and text play no part. */
    public List<DropCount> counts(HistoryQuery query) {
        return counts(
                "SELECT hour, bus, cep, reason, dropped, spared" + COUNTS + "ORDER BY hour, bus, cep, reason", query);
    }

    /** The same, added up for each CEP and reason. */
    public List<DropCount> totals(HistoryQuery query) {
        return counts(
                "SELECT min(hour), bus, cep, reason, total(dropped), total(spared)" + COUNTS
                        + "GROUP BY bus, cep, reason ORDER BY bus, cep, reason",
                query);
    }

    /** The last report of every CEP that has made one, revoked ones included. */
    public List<CepRecord> ceps() {
        return ceps.all();
    }

    /** Empty if no authority has served this database since it has had a history. */
    public Optional<Mark> mark() {
        return sql
                .query(
                        "SELECT time, stopped FROM history_mark",
                        row -> new Mark(Instant.ofEpochMilli(row.getLong(1)), row.getBoolean(2)))
                .stream()
                .findFirst();
    }

    public void store(HistoryBatch batch, Mark mark) {
        database.atomically(() -> {
            for (AlarmRecord alarm : batch.alarms()) {
                exceptions.record(alarm, mark.time());
                alarms.put(alarm);
            }
            batch.samples().forEach(alarms::put);
            batch.counts().forEach(this::add);
            batch.ceps().forEach(ceps::put);
            sql.execute(
                    "REPLACE INTO history_mark VALUES (1, ?, ?)", mark.time().toEpochMilli(), mark.stopped());
            return true;
        });
    }

    /** Forgets the oldest of what is beyond a limit. An alarm that stands is never forgotten. */
    public void prune(Instant now) {
        long oldest = now.minus(MAX_AGE).toEpochMilli();
        database.atomically(() -> {
            sql.execute("DELETE FROM alarm WHERE cleared < ?", oldest);
            sql.execute("""
                    DELETE FROM alarm WHERE id IN (SELECT id FROM (SELECT id, row_number() OVER
                    (PARTITION BY bus, cep ORDER BY id DESC) AS place FROM alarm WHERE cleared NOT NULL) WHERE place > ?)""", MAX_ALARMS_PER_CEP);
            sql.execute(
                    "DELETE FROM alarm WHERE id IN"
                            + " (SELECT id FROM alarm WHERE cleared NOT NULL ORDER BY id DESC LIMIT -1 OFFSET ?)",
                    MAX_ALARMS);
            sql.execute("DELETE FROM acknowledgement WHERE alarm NOT IN (SELECT id FROM alarm)");
            sql.execute(
                    "DELETE FROM sample WHERE alarm NOT IN (SELECT id FROM alarm)"
                            + " OR rowid IN (SELECT rowid FROM sample ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
                    MAX_SAMPLES);
            sql.execute(
                    "DELETE FROM drop_count WHERE hour < ?"
                            + " OR hour <= (SELECT hour FROM drop_count ORDER BY hour DESC LIMIT 1 OFFSET ?)",
                    oldest,
                    MAX_COUNTS);
            return true;
        });
    }

    /** A sum that overflows becomes a real number in SQLite, which the cast brings back to the largest integer. */
    private void add(DropCount count) {
        sql.execute(
                """
                INSERT INTO drop_count VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
                SET dropped = CAST(dropped + excluded.dropped AS INTEGER), spared = CAST(spared + excluded.spared AS INTEGER)""",
                count.hour().toEpochMilli(),
                count.bus(),
                count.cep(),
                count.reason(),
                count.dropped(),
                count.spared());
    }

    private List<DropCount> counts(String select, HistoryQuery query) {
        return sql.query(
                select,
                row -> new DropCount(
                        Instant.ofEpochMilli(row.getLong(1)),
                        row.getString(2),
                        row.getString(3),
                        row.getString(4),
                        row.getLong(5),
                        row.getLong(6)),
                query.from().toEpochMilli(),
                query.until().toEpochMilli(),
                query.bus(),
                query.cep());
    }
}
