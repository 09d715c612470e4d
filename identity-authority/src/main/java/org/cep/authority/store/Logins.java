package org.cep.authority.store;

import java.util.List;
import java.util.Optional;
import org.cep.authority.audit.Change;
import org.cep.core.crypto.PasswordHash;
import org.cep.core.directory.Names;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** Who may see the page over TLS. Names that differ only in letter case are the same name. */
public record Logins(Database database) {
    public List<String> names() {
        return database.sql().query("SELECT name FROM login ORDER BY name", row -> row.getString(1));
    }

    public Optional<PasswordHash> find(String name) {
        return database.sql().query("SELECT hash FROM login WHERE name = ?", row -> row.getString(1), name).stream()
                .findFirst()
                .map(PasswordHash::decode);
    }

    public void set(String name, PasswordHash hash) {
        database.atomically(() -> {
            database.sql().execute("REPLACE INTO login VALUES (?, ?)", Names.check(name), hash.encode());
            database.audit().append(Change.of("login", "set the page's password for " + name));
            return name;
        });
    }

    public void remove(String name) {
        database.atomically(() -> {
            if (names().stream().noneMatch(name::equalsIgnoreCase)) {
                throw new Problem("no login is named " + Text.quote(name) + "; cep-authority login lists them");
            }
            database.sql().execute("DELETE FROM login WHERE name = ?", name);
            database.audit().append(Change.of("login", "removed the page's login for " + name));
            return name;
        });
    }
}
