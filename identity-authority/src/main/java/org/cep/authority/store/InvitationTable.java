package org.cep.authority.store;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.cep.core.crypto.Secret;
import org.cep.core.directory.Role;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/** The rows of the invitations. Secrets are in a small table apart, so that all of its pages can be wiped. */
final class InvitationTable {
    private static final String SELECT = "SELECT * FROM invitation LEFT JOIN invitation_secret USING (id) WHERE ";

    private final Sql sql;

    InvitationTable(Sql sql) {
        this.sql = sql;
    }

    Optional<Invitation> find(long id) {
        return sql.query(SELECT + "id = ?", InvitationTable::read, id).stream().findFirst();
    }

    /** Those that are open or expired, by name. */
    List<Invitation> unused() {
        return sql.query(SELECT + "state IN ('OPEN', 'EXPIRED') ORDER BY name", InvitationTable::read);
    }

    /** Those that are stored as open, though their time is up. */
    List<Invitation> overdue(Instant now) {
        return sql.query(SELECT + "state = 'OPEN' AND expires <= ?", InvitationTable::read, now.getEpochSecond());
    }

    /** For use inside a transaction. */
    void store(Invitation invitation) {
        sql.execute(
                "REPLACE INTO invitation VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                invitation.id(),
                invitation.name(),
                invitation.bus(),
                invitation.role().write(new WireWriter()).toArray(),
                invitation.replaces() ? 1 : 0,
                invitation.state().name(),
                invitation.usedBy(),
                invitation.expires().getEpochSecond());
        if (invitation.state() == Invitation.State.OPEN) {
            storeSecret(invitation.id(), invitation.secret().reveal());
        } else {
            eraseSecret(invitation.id());
        }
    }

    /** Emptying the table wipes its pages whole, so nothing rests on what SQLite leaves when it moves a row. */
    private void eraseSecret(long id) {
        List<Map.Entry<Long, byte[]>> others = sql.query(
                "SELECT id, secret FROM invitation_secret WHERE id != ?",
                row -> Map.entry(row.getLong(1), row.getBytes(2)),
                id);
        sql.execute("DELETE FROM invitation_secret");
        others.forEach(other -> storeSecret(other.getKey(), other.getValue()));
        sql.emptyLogAfterCommit();
    }

    private void storeSecret(long id, byte[] secret) {
        sql.execute("INSERT OR IGNORE INTO invitation_secret VALUES (?, ?)", id, secret);
    }

    private static Invitation read(ResultSet row) throws SQLException {
        return new Invitation(
                row.getLong("id"),
                row.getString("name"),
                row.getString("bus"),
                WireReader.whole(row.getBytes("role"), "an invitation", Role::read),
                Secret.copyOf(Objects.requireNonNullElse(row.getBytes("secret"), new byte[0])),
                row.getBoolean("replaces"),
                Invitation.State.valueOf(row.getString("state")),
                row.getLong("used_by"),
                Instant.ofEpochSecond(row.getLong("expires")));
    }
}
