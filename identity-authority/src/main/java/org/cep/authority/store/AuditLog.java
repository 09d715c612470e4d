package org.cep.authority.store;

import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.cep.authority.audit.Actor;
import org.cep.authority.audit.AuditEntry;
import org.cep.authority.audit.Change;
import org.cep.authority.audit.Head;
import org.cep.authority.audit.Subject;
import org.cep.core.wire.Text;
import org.cep.host.cli.Json;

/** The hash-chained record of changes. An entry is written in the transaction that makes its change. */
public final class AuditLog {
    private static final int BATCH = 64;

    private final Sql sql;
    private final String actor = storable(Actor.ofThisProcess());

    AuditLog(Sql sql) {
        this.sql = sql;
    }

    /** For a change that is no directory or invitation, since {@link Database} records those itself. */
    public void append(Change change) {
        List<String> details = change.details().stream().map(AuditLog::storable).toList();
        Change clean = new Change(change.kind(), storable(change.summary()), details, change.bus(), change.digest());
        sql.transaction(
                "BEGIN IMMEDIATE",
                () -> {
                    String time = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
                    Head head = AuditEntry.after(head(), time, actor, clean).head();
                    sql.execute(
                            "INSERT INTO audit VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                            head.number(),
                            head.hash(),
                            time,
                            actor,
                            clean.kind(),
                            clean.summary(),
                            clean.bus(),
                            clean.digest(),
                            String.join("\n", details));
                    return head;
                },
                () -> {});
    }

    public Head head() {
        return sql.query("SELECT number, hash FROM audit ORDER BY number DESC LIMIT 1", AuditLog::head).stream()
                .findFirst()
                .orElse(Head.ORIGIN);
    }

    /** Up to {@code limit} entries that follow this number, oldest first. */
    public List<AuditEntry> after(long number, int limit) {
        return sql.query(
                "SELECT * FROM audit WHERE number > ? ORDER BY number LIMIT ?", AuditLog::entry, number, limit);
    }

    /** Every entry, oldest first, with only a few in memory at a time. */
    public void forEach(Consumer<AuditEntry> reader) {
        List<AuditEntry> batch = after(Long.MIN_VALUE, BATCH);
        while (!batch.isEmpty()) {
            batch.forEach(reader);
            batch = after(batch.getLast().head().number(), BATCH);
        }
    }

    /** The newest entries that match. Long details are cut, for display. */
    public List<AuditEntry> latest(AuditQuery query, int limit) {
        return sql.query(
                """
                SELECT number, hash, time, actor, kind, summary, bus, digest, iif(length(details) > 8000,
                    substr(details, 1, 8000) || '... (cep-authority audit has the rest)', details) AS details
                FROM audit WHERE number < ?1 AND substr(time, 1, 10) BETWEEN ?2 AND ?3
                    AND (?4 = '' OR instr(lower(actor || ' ' || summary || ' ' || audit.details), lower(?4)))
                    AND (?5 = '' OR lower(' ' || summary || ' ' || audit.details || ' ')
                        GLOB '*[^a-z0-9._-]' || lower(?5) || '[^a-z0-9._-]*')
                    AND (?6 IN ('', kind)
                        OR EXISTS (SELECT 1 FROM json_each(?7) WHERE instr(char(10) || audit.details, value)))
                ORDER BY number DESC LIMIT ?8""",
                AuditLog::entry,
                query.before(),
                query.from().map(LocalDate::toString).orElse("0000"),
                query.to().map(LocalDate::toString).orElse("9999-99"),
                query.text(),
                query.cep().replaceAll("[*?\\[]", "[$0]"),
                query.action(),
                Json.write(AuditQuery.DIRECTORY_ACTIONS.getOrDefault(query.action(), List.of())),
                limit);
    }

    /** What a query can ask for: each kind of entry that the log has, and the changes of a directory. */
    public List<String> actions() {
        return Stream.concat(
                        sql.query("SELECT DISTINCT kind FROM audit", row -> row.getString(1)).stream(),
                        AuditQuery.DIRECTORY_ACTIONS.keySet().stream())
                .distinct()
                .sorted()
                .toList();
    }

    /** Words what became of an invitation, which is nothing like its token. */
    void append(Optional<Invitation> before, Invitation after) {
        String whom = after.name() + " on bus " + after.bus();
        Subject subject = subject(after);
        append(
                switch (after.state()) {
                    case OPEN ->
                        before.map(old -> Change.of(
                                        "invitation",
                                        "changed the invitation for " + whom,
                                        "~ " + subject.since(subject(old))))
                                .orElseGet(() -> Change.of(
                                        "invitation",
                                        "invited " + (after.replaces() ? "a spare for " : "") + whom,
                                        "+ " + subject));
                    case USED -> Change.of("invitation", whom + " used its invitation");
                    case EXPIRED -> Change.of("invitation", "the invitation for " + whom + " expired");
                    case CANCELLED -> Change.of("invitation", "cancelled the invitation for " + whom);
                });
    }

    private static Subject subject(Invitation invitation) {
        return new Subject("invitation for " + invitation.name())
                .with(invitation.role())
                .with("expires", invitation.expires());
    }

    /** One line, which reads back from SQLite as it was hashed even if it had half a surrogate pair. */
    private static String storable(String text) {
        return new String(Text.printable(text).getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8);
    }

    private static Head head(ResultSet row) throws SQLException {
        return new Head(row.getLong("number"), row.getString("hash"));
    }

    private static AuditEntry entry(ResultSet row) throws SQLException {
        String details = row.getString("details");
        return new AuditEntry(
                head(row),
                row.getString("time"),
                row.getString("actor"),
                new Change(
                        row.getString("kind"),
                        row.getString("summary"),
                        details.isEmpty() ? List.of() : List.of(details.split("\n", -1)),
                        row.getString("bus"),
                        row.getString("digest")));
    }
}
