package org.cep.authority.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.cep.authority.history.AlarmKey;
import org.cep.authority.history.AlarmRecord;
import org.cep.authority.history.HistoryBatch;
import org.cep.authority.store.AuthorityState;
import org.cep.authority.store.Database;
import org.cep.authority.store.History;
import org.cep.host.file.StateDirectory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Release 0.1.0 enrolled three CEPs, imported an SCD file, revoked one CEP, set a login and rotated its key. Beside its
 * state lies what its own commands then printed.
 */
class MigrationTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    @TempDir
    Path folder;

    private Operator operator;

    @BeforeEach
    void unpack() throws IOException {
        AuthorityState.at(folder.resolve("state")).folder().create();
        try (ZipInputStream zip = new ZipInputStream(getClass().getResourceAsStream("station-of-0.1.0.zip"))) {
            for (ZipEntry entry; (entry = zip.getNextEntry()) != null; ) {
                Files.write(
                        Files.createFile(folder.resolve(entry.getName()), StateDirectory.ownerOnly()),
                        zip.readAllBytes());
            }
        }
        operator = new Operator(folder.resolve("state"));
    }

    @Test
    void everythingReadsAsItDid() throws IOException {
        JsonNode now = JSON.readTree(operator.does("list", "--json").output());
        JsonNode then = JSON.readTree(folder.resolve("list.json").toFile());
        for (String field : List.of("name", "state", "devices", "ieds", "stage", "control", "fingerprint")) {
            assertThat(now.findValues(field)).hasSize(3).isEqualTo(then.findValues(field));
        }
        assertThat(operator.does("policy", "export").output())
                .isEqualTo(Files.readString(folder.resolve("policy.yaml")));
        assertThat(JSON.readTree(operator.does("audit", "--json").output()))
                .isEqualTo(JSON.readTree(folder.resolve("audit.json").toFile()));
        assertThat(operator.does("login").output()).contains("alice");
        operator.does("audit", "--verify");
    }

    @Test
    void tablesAreThoseOfANewDatabase() throws SQLException {
        operator.does("list");
        new Operator(folder.resolve("new")).does("init", "--listen", "127.0.0.1:61850", "--identity", "ml-dsa-44");

        assertThat(schema("state")).isNotEmpty().isEqualTo(schema("new"));
    }

    @Test
    void historyBeginsEmptyAndThenSurvivesABackup() throws IOException {
        assertThat(operator.does("history").output()).contains("No alarm");
        Instant now = Instant.now();
        AlarmRecord alarm =
                new AlarmRecord(1, new AlarmKey("default", "bay1", "port-down", "bus"), "eth0 has no link", now);
        try (Database database = operator.open()) {
            database.history()
                    .store(
                            new HistoryBatch(List.of(alarm), List.of(), List.of(), List.of()),
                            new History.Mark(now, true));
        }
        operator.does("acknowledge", 1);
        operator.does("backup", folder.resolve("backup"));

        Operator rebuilt = new Operator(folder.resolve("rebuilt"));
        rebuilt.does("restore", folder.resolve("backup"));
        rebuilt.does("report", folder.resolve("report.html"));

        assertThat(folder.resolve("report.html"))
                .content()
                .contains(
                        "Q1_RELAY/PROT/Trip", "eth0 has no link", "acknowledged", "revoked", "the hash chain is whole")
                .doesNotContain("age unknown");
    }

    private List<String> schema(String state) throws SQLException {
        List<String> statements = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection(
                        "jdbc:sqlite:" + folder.resolve(state).resolve("authority.db"));
                Statement query = connection.createStatement();
                ResultSet rows = query.executeQuery("SELECT sql FROM sqlite_schema ORDER BY name")) {
            while (rows.next()) {
                statements.add(rows.getString(1));
            }
        }
        return statements;
    }
}
