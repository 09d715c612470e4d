package org.cep.authority.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.cep.authority.audit.Head;
import org.cep.authority.store.Database;
import org.cep.core.control.Token;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamAddress;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AuditTest {
    @TempDir
    Path folder;

    private Operator operator() {
        Operator operator = new Operator(folder);
        operator.does("init", "--listen", "192.0.2.1:61850", "--identity", "ML-DSA-44");
        operator.enrols(Stage.MONITOR, "A", "B");
        return operator;
    }

    @Test
    void everyChangeIsPutIntoWordsWithItsActor() {
        Operator operator = operator();
        operator.does("stage", "permissive", "--cep", "A", "--yes");
        operator.does("assign", "A", "--ied", "A", "--ied", "<b>'--", "--yes");
        operator.does("revoke", "B");
        try (Database database = operator.open()) {
            Directory now = database.directory("default");
            Map<String, Bytes> entries = new HashMap<>(now.entries());
            entries.put("future/1", Bytes.of(new byte[1]));
            StreamAddress address = new StreamAddress(EtherType.GOOSE, MacAddress.parse("01:0c:cd:01:00:01"), 1);
            database.put(new Directory("default", now.serial(), entries)
                    .withStreams(List.of(
                            new StreamPolicy("Trip", address, "", "A", List.of("B"), Stage.ENFORCE, false, ""))));
        }
        assertThat(operator.does("audit").output())
                .containsSubsequence(
                        "invited A on bus default",
                        "by " + System.getProperty("user.name"),
                        "bus default, directory 1: added CEP A",
                        "A on bus default used its invitation",
                        "~ CEP A: stage monitor -> permissive",
                        "~ CEP A: IEDs gain <b>'--",
                        "removed CEP B, added the revocation of B",
                        "+ entry future/1",
                        "+ stream Trip: type GOOSE; to 01:0c:cd:01:00:01; APPID 0x0001");
        assertThat(operator.does("audit", "--verify").output()).contains("The chain is whole");
    }

    @Test
    void refusedChangeLeavesNoEntryAndNoEntryHoldsAToken() {
        Operator operator = operator();
        String token = operator.does("invite", "C", "--device", "02:00:00:00:00:09")
                .output()
                .strip();
        String before = operator.does("audit", "--json").output();
        // This cancels the open invitation before it finds that the device is taken.
        assertThat(operator.attempts("invite", "C", "--replace", "--device", "02:00:00:00:00:01")
                        .exitCode())
                .isOne();
        assertThat(operator.does("audit", "--json").output())
                .isEqualTo(before)
                .contains("invited C")
                .doesNotContain(
                        token,
                        HexFormat.of().formatHex(Token.parse(token).secret().reveal()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            UPDATE audit SET actor = 'nobody' WHERE number = 2     | entry 2 does not match its hash
            UPDATE audit SET details = 'x' WHERE number = 3        | entry 3 does not match its hash
            DELETE FROM audit WHERE number = 2                     | entry 2 is missing
            DELETE FROM audit WHERE number > 4                     | not the one that the audit log last recorded
            DELETE FROM entry WHERE key = 'cep/B'                  | not the one that was stored
            DELETE FROM bus                                        | not the one that the audit log last recorded
            """)
    void tamperingIsNamed(String statement, String complaint) throws SQLException {
        Operator operator = operator();
        tamper(statement);
        Operator.Outcome outcome = operator.attempts("audit", "--verify");
        assertThat(outcome.exitCode()).isOne();
        assertThat(outcome.errors()).contains(complaint);
    }

    @Test
    void onlyANotedHeadCatchesALogThatWasCutAndContinued() throws SQLException {
        Operator operator = operator();
        operator.does("invite", "C", "--device", "02:00:00:00:00:09");
        String head = operator.does("audit").output().lines().toList().getLast().substring("Head: ".length());
        operator.does("revoke", "C");
        operator.does("audit", "--verify", "--head", head.toUpperCase(Locale.ROOT));

        tamper("DELETE FROM audit WHERE number >= " + Head.parse(head).number());
        operator.does("audit", "--verify");
        assertThat(operator.attempts("audit", "--head", head).errors()).contains("cut short");
        operator.does("invite", "D", "--device", "02:00:00:00:00:0a");
        assertThat(operator.attempts("audit", "--head", head).errors()).contains("rewritten");
        assertThat(operator.attempts("audit", "--head", "12").exitCode()).isEqualTo(2);
    }

    private void tamper(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("authority.db"));
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
