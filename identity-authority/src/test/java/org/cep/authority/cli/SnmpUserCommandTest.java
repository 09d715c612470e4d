package org.cep.authority.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.cep.authority.snmp.SnmpKeys;
import org.cep.authority.store.AuthorityState;
import org.cep.authority.store.Database;
import org.cep.authority.store.Settings;
import org.cep.authority.store.SnmpUsers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnmpUserCommandTest {
    private final Path folder;
    private final Operator operator;

    SnmpUserCommandTest(@TempDir Path folder) {
        this.folder = folder;
        operator = new Operator(folder.resolve("state"));
        operator.does("init", "--listen", "192.0.2.254:61850");
    }

    @Test
    void usersAndEngineOutlastARotationAndARestoreButNoPassphraseIsKept() throws IOException {
        InputStream usual = System.in;
        System.setIn(new ByteArrayInputStream(
                "\uFEFFfirst passphrase\r\nsecond passphrase\r\n".getBytes(StandardCharsets.UTF_8)));
        try {
            assertThat(operator.does("snmp-user", "scada", "--ask").output()).doesNotContain("passphrase");
        } finally {
            System.setIn(usual);
        }
        String listed = operator.does("snmp-user").output();
        assertThat(listed).containsPattern("Engine id: 0x80007ed905\\p{XDigit}{24}\n.*\nscada +SHA-256 +AES");
        operator.does("rotate-key");
        operator.does("backup", folder.resolve("backup"));
        assertThat(Files.readString(folder.resolve("backup"), StandardCharsets.ISO_8859_1))
                .doesNotContain("first passphrase");

        Operator rebuilt = new Operator(folder.resolve("rebuilt"));
        rebuilt.does("restore", folder.resolve("backup"));
        assertThat(rebuilt.does("snmp-user").output()).isEqualTo(listed);
        long minute = Instant.now().getEpochSecond() / 60;
        try (Database database = rebuilt.open()) {
            SnmpUsers users = new SnmpUsers(database);
            assertThat(users.all().getFirst().authKey().reveal())
                    .isEqualTo(new SnmpKeys(
                                    AuthorityState.at(folder.resolve("state")).firstIdentity())
                            .user("scada", "SHA-256", "first passphrase", "AES", "second passphrase")
                            .authKey()
                            .reveal());
            assertThat((long) users.nextBoot()).isGreaterThanOrEqualTo(minute).isLessThan(users.nextBoot());
        }
    }

    @Test
    void mistakesChangeNothing() throws IOException {
        operator.does("snmp-user", "scada");
        assertThat(operator.attempts("snmp-user", "scada").errors()).contains("add --replace");
        assertThat(operator.attempts("snmp-user", "old", "--auth", "MD5").errors())
                .contains("'MD5' is not offered");
        assertThat(operator.attempts("snmp-user", "old", "--privacy", "DES").errors())
                .contains("AES, AES-256");
        assertThat(operator.attempts("snmp-user", "old", "--remove").errors()).contains("no SNMP user is named 'old'");

        Path file = folder.resolve("authority.yaml");
        for (var mistake : Map.of(
                        "{name: North}", "needs 'listen'",
                        "{listen: '127.0.0.1:161', community: public}", "unknown key 'community'",
                        "{listen: '127.0.0.1:161', notify: {address: '192.0.2.60:162', user: scada}}",
                                "cannot reach 192.0.2.60")
                .entrySet()) {
            Files.writeString(file, "listen: '192.0.2.254:61850'\nsnmp: " + mistake.getKey());
            assertThatThrownBy(() -> Settings.read(file))
                    .hasMessageContainingAll("authority.yaml:2", mistake.getValue());
        }
    }
}
