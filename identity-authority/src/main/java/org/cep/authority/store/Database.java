package org.cep.authority.store;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.cep.authority.audit.Change;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Succession;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Problem;

/**
 * Directories, invitations and the audit log of both. Several processes may have it open, which is how commands reach a
 * serving authority.
 */
public final class Database implements AutoCloseable {
    private final Sql sql;
    private final AuditLog audit;
    private final InvitationTable invitations;
    private final History history;
    private final Map<String, Directory> cache = new HashMap<>();

    Database(String place, boolean fresh) {
        sql = new Sql(place, false);
        audit = new AuditLog(sql);
        invitations = new InvitationTable(sql);
        history = new History(this, sql);
        try {
            sql.execute("PRAGMA secure_delete = ON");
            Schema.migrate(sql, fresh);
            sql.execute("PRAGMA journal_mode = WAL");
        } catch (Problem e) {
            sql.close();
            throw e;
        }
    }

    public static Database inMemory() {
        return new Database(":memory:", true);
    }

    /** Does all of the work or none, with no other writer in between. */
    public <T> T atomically(Supplier<T> work) {
        return sql.transaction("BEGIN IMMEDIATE", work, cache::clear);
    }

    /** Reads everything as it was at one moment, without holding up a writer. */
    public <T> T snapshot(Supplier<T> reading) {
        return sql.transaction("BEGIN", reading, cache::clear);
    }

    public AuditLog audit() {
        return audit;
    }

    public History history() {
        return history;
    }

    public RulesVersions rulesVersions() {
        return new RulesVersions(sql);
    }

    /** Each bus and its serial. */
    public SortedMap<String, Long> serials() {
        SortedMap<String, Long> serials = new TreeMap<>();
        sql.query("SELECT name, serial FROM bus", row -> Map.entry(row.getString(1), row.getLong(2)))
                .forEach(bus -> serials.put(bus.getKey(), bus.getValue()));
        return serials;
    }

    public List<Directory> directories() {
        return serials().keySet().stream().map(this::directory).toList();
    }

    /** A bus's directory, which for a new bus has only what all buses share. */
    public Directory directory(String bus) {
        return snapshot(() -> load(bus));
    }

    /** Stores a later directory. */
    public Directory put(Directory directory) {
        return atomically(() -> {
            String bus = directory.bus();
            Directory old = serials().containsKey(bus) ? load(bus) : Directory.empty(bus);
            Map<String, Bytes> before = old.entries();
            before.keySet().stream()
                    .filter(key -> !directory.entries().containsKey(key))
                    .forEach(key -> sql.execute("DELETE FROM entry WHERE bus = ? AND key = ?", bus, key));
            directory.entries().forEach((key, value) -> {
                if (!value.equals(before.get(key))) {
                    sql.execute("REPLACE INTO entry VALUES (?, ?, ?)", bus, key, value.array());
                }
            });
            sql.execute("REPLACE INTO bus VALUES (?, ?)", bus, directory.serial());
            Bytes digest = directory.digest();
            remember(digest);
            audit.append(Change.between(old, directory, digest));
            rulesVersions().note(old, directory);
            cache.put(bus, directory);
            return directory;
        });
    }

    /** Notes that the current directory has everything that the one with this digest had to say. */
    public void remember(Bytes digest) {
        sql.execute("REPLACE INTO known_directory VALUES (?)", (Object) digest.array());
    }

    public boolean remembers(Bytes digest) {
        return !sql.query("SELECT 1 FROM known_directory WHERE digest = ?", _ -> true, (Object) digest.array())
                .isEmpty();
    }

    /** The digest of every directory that {@link #remembers}. */
    public List<Bytes> remembered() {
        return sql.query("SELECT digest FROM known_directory", row -> Bytes.of(row.getBytes(1)));
    }

    public Optional<Invitation> invitation(long id) {
        return invitations.find(id).map(stored -> stored.at(Instant.now()));
    }

    public List<Invitation> openInvitations() {
        return unusedInvitations().stream()
                .filter(invitation -> invitation.state() == Invitation.State.OPEN)
                .toList();
    }

    /** The open and the expired ones, by name. */
    public List<Invitation> unusedInvitations() {
        Instant now = Instant.now();
        return invitations.unused().stream().map(stored -> stored.at(now)).toList();
    }

    public void put(Invitation invitation) {
        atomically(() -> {
            audit.append(invitations.find(invitation.id()), invitation);
            invitations.store(invitation);
            return invitation;
        });
    }

    /** Stores the expiry of each invitation whose time is up, which erases its secret. Otherwise it takes no lock. */
    public void expireInvitations() {
        Instant now = Instant.now();
        if (!invitations.overdue(now).isEmpty()) {
            atomically(() -> {
                invitations.overdue(now).forEach(overdue -> put(overdue.at(now)));
                return true;
            });
        }
    }

    /** Erases old pages from the write-ahead log, in case a crash or a reader kept the process that wrote them from it. */
    public void emptyLog() {
        sql.emptyLog();
    }

    @Override
    public void close() {
        sql.close();
    }

    Sql sql() {
        return sql;
    }

    /** Every rotation of the authority's key, which each bus's directory repeats. */
    List<Succession> successions() {
        return anyDirectory().map(Directory::successions).orElse(List.of());
    }

    private Optional<Directory> anyDirectory() {
        return serials().keySet().stream().findFirst().map(this::directory);
    }

    private Directory load(String bus) {
        List<Long> serial = sql.query("SELECT serial FROM bus WHERE name = ?", row -> row.getLong(1), bus);
        if (serial.isEmpty()) {
            return anyDirectory().map(other -> other.sibling(bus)).orElseGet(() -> Directory.empty(bus));
        }
        Directory cached = cache.get(bus);
        if (cached == null || cached.serial() != serial.getFirst()) {
            Map<String, Bytes> entries = new HashMap<>();
            sql.query(
                            "SELECT key, value FROM entry WHERE bus = ?",
                            row -> Map.entry(row.getString(1), Bytes.of(row.getBytes(2))),
                            bus)
                    .forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
            cached = Objects.requireNonNullElse(cached, Directory.empty(bus)).withEntries(serial.getFirst(), entries);
            // SQLite keeps no checksum, and whatever is read here gets signed.
            if (!remembers(cached.digest())) {
                throw sql.problem("the directory of bus " + bus + " is not the one that was stored: " + Sql.DAMAGED);
            }
            cache.put(bus, cached);
        }
        return cached;
    }
}
