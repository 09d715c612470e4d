package org.cep.authority.store;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.cep.core.wire.Problem;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/** One SQLite connection, for one thread at a time. Values only ever travel as parameters. */
final class Sql implements AutoCloseable {
    /** Reads the current row. */
    interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    static final String DAMAGED =
            "the file is damaged or is no database; move it away, and restore a whole backup with cep-authority restore";

    private static final int BUSY_MILLIS = 10_000;

    /** Emptying the log keeps other writers out while it waits for readers. */
    private static final int EMPTYING_MILLIS = 500;

    private final String place;
    private final Connection connection;
    private boolean inTransaction;
    private boolean logHoldsSecrets;

    /** {@code place} is the absolute path of an existing file, or {@code :memory:}. */
    Sql(String place, boolean readOnly) {
        this.place = place;
        SQLiteConfig config = new SQLiteConfig();
        config.setBusyTimeout(BUSY_MILLIS);
        config.setReadOnly(readOnly);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        try {
            // As a URI, so that a question mark in the path stays part of it.
            connection = config.createConnection("jdbc:sqlite:"
                    + (place.startsWith(":") ? place : Path.of(place).toUri().toASCIIString()));
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    void execute(String sql, @Nullable Object... values) {
        try (PreparedStatement statement = prepare(sql, values)) {
            statement.execute();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    <T> List<T> query(String sql, Row<T> reader, @Nullable Object... values) {
        try (PreparedStatement statement = prepare(sql, values);
                ResultSet rows = statement.executeQuery()) {
            List<T> found = new ArrayList<>();
            while (rows.next()) {
                found.add(reader.read(rows));
            }
            return found;
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Does all of the work or none; inside another transaction it simply joins that one. */
    <T> T transaction(String begin, Supplier<T> work, Runnable undone) {
        if (inTransaction) {
            return work.get();
        }
        execute(begin);
        inTransaction = true;
        T result;
        try {
            result = work.get();
            execute("COMMIT");
        } catch (RuntimeException e) {
            undone.run();
            try {
                execute("ROLLBACK");
            } catch (Problem alreadyRolledBack) {
                e.addSuppressed(alreadyRolledBack);
            }
            throw e;
        } finally {
            inTransaction = false;
        }
        if (logHoldsSecrets) {
            emptyLog();
        }
        return result;
    }

    /** The transaction erases a secret, of which the write-ahead log may have earlier copies. */
    void emptyLogAfterCommit() {
        logHoldsSecrets = true;
    }

    /** Moves the write-ahead log into the database and cuts it to nothing, unless a reader or a full disk prevents that. */
    void emptyLog() {
        logHoldsSecrets = false;
        execute("PRAGMA busy_timeout = " + EMPTYING_MILLIS);
        try {
            execute("PRAGMA wal_checkpoint(TRUNCATE)");
        } catch (Problem tryLater) {
            // What was committed stands, and its caller must not hear otherwise.
            logHoldsSecrets = true;
        } finally {
            execute("PRAGMA busy_timeout = " + BUSY_MILLIS);
        }
    }

    Problem problem(String cause) {
        return new Problem(place + ": " + cause);
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private PreparedStatement prepare(String sql, @Nullable Object... values) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        return statement;
    }

    private Problem failure(SQLException e) {
        String cause = switch (SQLiteErrorCode.getErrorCode(e.getErrorCode() & 0xFF)) {
            case SQLITE_FULL -> "the disk is full, so nothing was changed; free some space and try again";
            case SQLITE_IOERR, SQLITE_CANTOPEN ->
                "it cannot be read or written; see whether its disk is full, read-only or failing: " + e.getMessage();
            case SQLITE_CORRUPT, SQLITE_NOTADB -> DAMAGED;
            default -> String.valueOf(e.getMessage());
        };
        return new Problem(place + ": " + cause, e);
    }
}
