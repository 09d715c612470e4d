package org.cep.authority.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.cep.authority.audit.Change;
import org.cep.core.directory.Identity;
import org.cep.core.directory.Signer;
import org.cep.core.wire.Problem;
import org.cep.host.file.StateDirectory;

/** A whole authority in one file: a snapshot of its database, with its key and settings in a table of their own. */
public final class Backup implements AutoCloseable {
    private final Path workingCopy;
    private final Database database;
    private final Map<String, byte[]> files = new HashMap<>();

    /** Opens a private copy in {@code folder}, so that the file itself is never changed. */
    private Backup(Path file, StateDirectory folder) throws IOException {
        workingCopy = folder.adopt(Files.createTempFile(folder.path(), "restore", ".db", StateDirectory.ownerOnly()));
        try {
            try (Sql source = new Sql(file.toRealPath().toString(), true)) {
                if (source.query("SELECT 1 FROM sqlite_schema WHERE name = 'file'", _ -> true)
                                .isEmpty()
                        || !source.query("PRAGMA integrity_check", row -> row.getString(1))
                                .equals(List.of("ok"))) {
                    throw source.problem("this is not a whole backup made by cep-authority backup");
                }
                source.query("SELECT name, contents FROM file", row -> Map.entry(row.getString(1), row.getBytes(2)))
                        .forEach(stored -> files.put(stored.getKey(), stored.getValue()));
                source.execute("VACUUM INTO ?", workingCopy.toString());
            }
            database = new Database(workingCopy.toString(), false);
            database.sql().execute("DROP TABLE file");
        } catch (IOException | RuntimeException e) {
            Files.delete(workingCopy);
            throw e;
        }
    }

    /** Writes a backup with mode 0600. It appears whole or not at all, and never in place of another file. */
    public static void write(AuthorityState home, Path file) throws IOException {
        StateDirectory destination = new StateDirectory(
                requireNonNull(file.toAbsolutePath().getParent()).toRealPath());
        if (Files.exists(file)) {
            throw new FileAlreadyExistsException(file.toString());
        }
        Path draft = Files.createTempFile(destination.path(), "backup", ".part", StateDirectory.ownerOnly());
        try (Database live = home.open()) {
            AuthorityKeys keys = new AuthorityKeys(home, live);
            Signer key = keys.current();
            live.sql().execute("VACUUM INTO ?", draft.toString());
            if (!keys.current().identity().equals(key.identity())) {
                throw new Problem("the authority's key was rotated meanwhile; run the command again");
            }
            try (Sql copy = new Sql(draft.toString(), false)) {
                copy.execute("CREATE TABLE file (name TEXT PRIMARY KEY, contents BLOB NOT NULL) STRICT");
                for (String name : List.of(AuthorityState.KEY, AuthorityState.SETTINGS)) {
                    copy.execute(
                            "INSERT INTO file VALUES (?, ?)",
                            name,
                            name.equals(AuthorityState.KEY)
                                    ? key.encode().reveal()
                                    : Files.readAllBytes(home.folder().file(name)));
                }
            }
            Files.move(draft, file);
            destination.sync();
            live.audit().append(Change.of("backup", "wrote a backup, which holds the key, to " + file));
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** Opens a backup that is to go into this home, which must be empty or hold the same authority. */
    public static Backup open(Path file, AuthorityState home) throws IOException {
        Backup backup = new Backup(file, home.folder().create());
        if (home.exists() && !backup.belongsTo(home)) {
            backup.close();
            throw new Problem(file + " is a backup of another authority than the one in "
                    + home.folder().path() + ", or of this one under another key; it can go into an empty directory");
        }
        return backup;
    }

    public Database database() {
        return database;
    }

    /** Whether the home has a database, into which the backup must be merged rather than installed. */
    public static boolean hasDatabase(AuthorityState home) {
        return home.folder().has(AuthorityState.DATABASE);
    }

    /** Puts back whichever of the home's files are missing. */
    public void installMissing(AuthorityState home) throws IOException {
        StateDirectory folder = home.folder();
        if (!hasDatabase(home)) {
            try (var _ = folder.lock("stop cep-authority serve first, since its database is gone")) {
                database.close();
                folder.delete(AuthorityState.DATABASE + "-wal");
                folder.delete(AuthorityState.DATABASE + "-shm");
                Files.move(workingCopy, folder.file(AuthorityState.DATABASE));
                folder.sync();
            }
        }
        for (String name : List.of(AuthorityState.SETTINGS, AuthorityState.KEY)) {
            if (!folder.has(name)) {
                folder.write(name, file(name));
            }
        }
    }

    @Override
    public void close() throws IOException {
        database.close();
        Files.deleteIfExists(workingCopy);
    }

    private boolean belongsTo(AuthorityState home) {
        Identity key = AuthorityState.decodeKey(file(AuthorityState.KEY)).identity();
        if (home.signer().identity().equals(key) || !hasDatabase(home)) {
            return home.signer().identity().equals(key);
        }
        try (Database live = home.open()) {
            return new AuthorityKeys(home, live).hasHad(key);
        }
    }

    private byte[] file(String name) {
        return Optional.ofNullable(files.get(name)).orElseThrow(() -> new Problem("the backup lacks " + name));
    }
}
