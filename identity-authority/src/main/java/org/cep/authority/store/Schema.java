package org.cep.authority.store;

import java.util.List;

/** The tables. {@code user_version} counts the steps that a database has been through; released steps never change. */
final class Schema {
    private static final List<List<String>> STEPS = List.of(
            List.of(
                    "CREATE TABLE bus (name TEXT PRIMARY KEY, serial INTEGER NOT NULL) STRICT",
                    "CREATE TABLE entry (bus TEXT NOT NULL, key TEXT NOT NULL, value BLOB NOT NULL, PRIMARY KEY (bus, key)) STRICT",
                    "CREATE TABLE known_directory (digest BLOB PRIMARY KEY) STRICT, WITHOUT ROWID",
                    """
            CREATE TABLE invitation (id INTEGER PRIMARY KEY, name TEXT NOT NULL, bus TEXT NOT NULL, role BLOB NOT NULL,
              secret BLOB NOT NULL, replaces INTEGER NOT NULL, state TEXT NOT NULL, used_by INTEGER NOT NULL) STRICT""",
                    """
            CREATE TABLE audit (number INTEGER PRIMARY KEY, hash TEXT NOT NULL, time TEXT NOT NULL, actor TEXT NOT NULL,
                kind TEXT NOT NULL, summary TEXT NOT NULL, bus TEXT NOT NULL, digest TEXT NOT NULL,
                details TEXT NOT NULL) STRICT""",
                    "CREATE TABLE login (name TEXT PRIMARY KEY COLLATE NOCASE, hash TEXT NOT NULL) STRICT"),
            // Release 0.2.0, which begins with the history.
            List.of(
                    """
                    CREATE TABLE alarm (id INTEGER PRIMARY KEY AUTOINCREMENT, bus TEXT NOT NULL, cep TEXT NOT NULL,
                    kind TEXT NOT NULL, subject TEXT NOT NULL, detail TEXT NOT NULL, raised INTEGER NOT NULL, cleared INTEGER,
                    cause INTEGER NOT NULL, sources TEXT, reasons TEXT, frames INTEGER, delivered INTEGER, first_frame INTEGER,
                    last_frame INTEGER) STRICT""",
                    "CREATE INDEX alarm_by_time ON alarm (raised)",
                    "CREATE INDEX alarm_by_cause ON alarm (cause)",
                    """
                    CREATE TABLE acknowledgement (number INTEGER PRIMARY KEY AUTOINCREMENT, alarm INTEGER NOT NULL UNIQUE,
                    time INTEGER NOT NULL, actor TEXT NOT NULL, note TEXT NOT NULL) STRICT""",
                    """
                    CREATE TABLE sample (alarm INTEGER NOT NULL, time INTEGER NOT NULL, reason TEXT NOT NULL,
                    length INTEGER NOT NULL, frame BLOB NOT NULL) STRICT""",
                    "CREATE INDEX sample_by_alarm ON sample (alarm)",
                    """
                    CREATE TABLE drop_count (hour INTEGER NOT NULL, bus TEXT NOT NULL, cep TEXT NOT NULL, reason TEXT NOT NULL,
                    dropped INTEGER NOT NULL, spared INTEGER NOT NULL, PRIMARY KEY (hour, bus, cep, reason)) STRICT, WITHOUT ROWID""",
                    """
                    CREATE TABLE cep (bus TEXT NOT NULL, name TEXT NOT NULL, reported INTEGER NOT NULL, release TEXT NOT NULL,
                    key_age INTEGER NOT NULL, unprotected TEXT NOT NULL, run INTEGER NOT NULL, ended INTEGER NOT NULL,
                    samples INTEGER NOT NULL, PRIMARY KEY (bus, name)) STRICT""",
                    """
                    CREATE TABLE cep_fact (bus TEXT NOT NULL, cep TEXT NOT NULL, topic TEXT NOT NULL, name TEXT NOT NULL,
                    value TEXT NOT NULL, PRIMARY KEY (bus, cep, topic, name)) STRICT, WITHOUT ROWID""",
                    "CREATE TABLE history_mark (id INTEGER PRIMARY KEY, time INTEGER NOT NULL, stopped INTEGER NOT NULL) STRICT",
                    // Invitations expire, the open ones a week from now. Their secrets move to a table apart.
                    "ALTER TABLE invitation RENAME TO old_invitation",
                    """
CREATE TABLE invitation (id INTEGER PRIMARY KEY, name TEXT NOT NULL, bus TEXT NOT NULL, role BLOB NOT NULL,
    replaces INTEGER NOT NULL, state TEXT NOT NULL, used_by INTEGER NOT NULL, expires INTEGER NOT NULL) STRICT""",
                    "CREATE TABLE invitation_secret (id INTEGER PRIMARY KEY, secret BLOB NOT NULL) STRICT",
                    """
INSERT INTO invitation SELECT id, name, bus, role, replaces, state, used_by, unixepoch('now', '+7 days')
FROM old_invitation""",
                    "INSERT INTO invitation_secret SELECT id, secret FROM old_invitation WHERE state = 'OPEN'",
                    "DROP TABLE old_invitation",
                    // The SNMP agent's users, and the count of its starts.
                    """
                    CREATE TABLE snmp_user (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, auth TEXT NOT NULL,
                      auth_key BLOB NOT NULL, privacy TEXT NOT NULL, privacy_key BLOB NOT NULL) STRICT""",
                    "CREATE TABLE snmp_engine (id INTEGER PRIMARY KEY, boots INTEGER NOT NULL) STRICT",
                    // The central rules that each bus has had.
                    """
                    CREATE TABLE rules_version (bus TEXT NOT NULL, serial INTEGER NOT NULL, time INTEGER NOT NULL,
                      text TEXT NOT NULL, PRIMARY KEY (bus, serial)) STRICT""",
                    // What the imported SCL files declare, for the files that follow.
                    "CREATE TABLE scl_declarations (bus TEXT PRIMARY KEY COLLATE NOCASE, json TEXT NOT NULL) STRICT"));

    private Schema() {}

    /** Brings a database up to date. Only a {@code fresh} one may be empty: otherwise that means a lost file. */
    static void migrate(Sql sql, boolean fresh) {
        int found = version(sql);
        if (found > STEPS.size()) {
            throw sql.problem("a later release wrote this database (version " + found + "; this release knows "
                    + STEPS.size() + ")");
        }
        if (found == 0 && !fresh) {
            throw sql.problem("this is not an authority's database");
        }
        if (found < STEPS.size()) {
            sql.emptyLogAfterCommit();
            sql.transaction(
                    "BEGIN IMMEDIATE",
                    () -> {
                        STEPS.subList(version(sql), STEPS.size()).forEach(step -> step.forEach(sql::execute));
                        sql.execute("PRAGMA user_version = " + STEPS.size());
                        return true;
                    },
                    () -> {});
        }
    }

    private static int version(Sql sql) {
        return sql.query("PRAGMA user_version", row -> row.getInt(1)).getFirst();
    }
}
