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
import org.sqlite.SQLiteConfig;

/** One SQLite connection, for one thread at a time. Values only ever travel as parameters. */
final class Sql implements AutoCloseable {
    /** Reads the current row. */
    interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final String place;
    private final Connection connection;
    private boolean inTransaction;

    /** {@code place} is the absolute path of an existing file, or {@code :memory:}. */
    Sql(String place, boolean readOnly) {
        this.place = place;
        SQLiteConfig config = new SQLiteConfig();
        config.setBusyTimeout(10_000);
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

    void execute(String sql, Object... values) {
        try (PreparedStatement statement = prepare(sql, values)) {
            statement.execute();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    <T> List<T> query(String sql, Row<T> reader, Object... values) {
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
        try {
            T result = work.get();
            execute("COMMIT");
            return result;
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

    private PreparedStatement prepare(String sql, Object... values) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        return statement;
    }

    private Problem failure(SQLException e) {
        return new Problem(place + ": " + e.getMessage(), e);
    }
}
