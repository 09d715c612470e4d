package org.cep.authority.store;

import java.time.Instant;
import java.util.List;
import org.cep.core.directory.Directory;
import org.cep.core.directory.RulesText;

/** The central rules that each bus has had, so that any of them can be put back. */
public final class RulesVersions {
    private static final int KEPT_PER_BUS = 100;

    /** Rules, and the directory in which they came into force. */
    public record Version(long serial, Instant time, RulesText rules) {}

    private final Sql sql;

    RulesVersions(Sql sql) {
        this.sql = sql;
    }

    /** The newest first. */
    public List<Version> of(String bus) {
        return sql.query(
                "SELECT serial, time, text FROM rules_version WHERE bus = ? ORDER BY serial DESC",
                row -> new Version(
                        row.getLong(1), Instant.ofEpochSecond(row.getLong(2)), RulesText.of(row.getString(3))),
                bus);
    }

    void note(Directory before, Directory after) {
        if (!before.rules().equals(after.rules())) {
            sql.execute(
                    "REPLACE INTO rules_version VALUES (?, ?, unixepoch(), ?)",
                    after.bus(),
                    after.serial(),
                    after.rules().text());
            sql.execute("""
                    DELETE FROM rules_version WHERE bus = ?1 AND serial <=
                      (SELECT serial FROM rules_version WHERE bus = ?1 ORDER BY serial DESC LIMIT 1 OFFSET ?2)""", after.bus(), KEPT_PER_BUS);
        }
    }
}
