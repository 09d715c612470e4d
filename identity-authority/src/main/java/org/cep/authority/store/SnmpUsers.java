package org.cep.authority.store;

import java.util.List;
import org.cep.authority.audit.Change;
import org.cep.core.crypto.Secret;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** Who may read by SNMP. No passphrase is kept, only keys that are bound to this authority's engine id. */
public record SnmpUsers(Database database) {
    /** The protocols go by net-snmp's names. */
    public record User(String name, String auth, Secret authKey, String privacy, Secret privacyKey) {}

    public static String checkName(String name) {
        if (!name.matches("[A-Za-z0-9][A-Za-z0-9._-]{0,31}")) {
            throw new Problem(
                    Text.quote(name)
                            + " is not a usable SNMP user name: start with a letter or digit, and use up to 32 letters, digits, dots, dashes and underscores");
        }
        return name;
    }

    /** By name, in which letter case matters. */
    public List<User> all() {
        return database.sql()
                .query(
                        "SELECT * FROM snmp_user ORDER BY name",
                        row -> new User(
                                row.getString("name"),
                                row.getString("auth"),
                                Secret.copyOf(row.getBytes("auth_key")),
                                row.getString("privacy"),
                                Secret.copyOf(row.getBytes("privacy_key"))));
    }

    /** Differs after any change to the users. */
    public List<Long> state() {
        return database.sql().query("SELECT id FROM snmp_user ORDER BY id", row -> row.getLong(1));
    }

    public void set(User user) {
        database.atomically(() -> {
            database.sql().emptyLogAfterCommit();
            database.sql()
                    .execute(
                            "REPLACE INTO snmp_user VALUES (NULL, ?, ?, ?, ?, ?)",
                            checkName(user.name),
                            user.auth,
                            user.authKey.reveal(),
                            user.privacy,
                            user.privacyKey.reveal());
            database.audit()
                    .append(Change.of(
                            "snmp-user",
                            "set the passphrases of the SNMP user " + user.name + ", for " + user.auth + " and "
                                    + user.privacy));
            return true;
        });
    }

    public void remove(String name) {
        database.atomically(() -> {
            if (all().stream().noneMatch(user -> user.name.equals(name))) {
                throw new Problem("no SNMP user is named " + Text.quote(name) + "; cep-authority snmp-user lists them");
            }
            database.sql().emptyLogAfterCommit();
            database.sql().execute("DELETE FROM snmp_user WHERE name = ?", name);
            database.audit().append(Change.of("snmp-user", "removed the SNMP user " + name));
            return true;
        });
    }

    /**
     * The snmpEngineBoots of a new run. Managers ignore an agent whose count has gone back, as it would with a restored
     * backup, so it is never less than the minutes since 1970.
     */
    public int nextBoot() {
        return database.atomically(
                () -> database.sql().query("""
                        REPLACE INTO snmp_engine SELECT 1, max(unixepoch() / 60, coalesce(max(boots), 0) + 1) FROM snmp_engine
                        RETURNING boots""", row -> row.getInt(1)).getFirst());
    }
}
