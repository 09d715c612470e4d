package org.cep.authority.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.cep.authority.store.AuthorityState;
import org.cep.core.control.Token;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.wire.Endpoint;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The state directory, its backups, and what can go wrong with both. */
class StateTest {
    @TempDir
    Path folder;

    private Path state;
    private AuthorityFixture office;
    private String backup;

    @BeforeEach
    void init() {
        state = folder.resolve("state? #1");
        backup = folder.resolve("backup").toString();
        office = new AuthorityFixture(state).init();
    }

    @Test
    void everyFileIsPrivateAlsoWhileTheDatabaseIsOpen() throws IOException {
        try (var _ = AuthorityState.at(state).open()) {
            office.invite("relay", 1);
            office.succeed("backup", backup);
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.skip(1).toList()) {
                    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                            .as("%s", file)
                            .endsWith("------");
                }
            }
        }
    }

    @Test
    void neitherInitNorBackupOverwritesAnything() throws IOException {
        byte[] key = Files.readAllBytes(state.resolve("authority.key"));

        assertThat(office.refusal("init", "--listen", "192.0.2.1:1")).contains("already holds an authority");
        assertThat(office.refusal("backup", state.resolve("authority.key").toString()))
                .contains("in the way");
        assertThat(state.resolve("authority.key")).hasBinaryContent(key);
        assertThat(new AuthorityFixture(folder.resolve("typo")).refusal("list")).contains("holds no authority");
    }

    @Test
    void restoreOverALiveAuthorityUndoesNothing() {
        office.enrol(office.invite("gone", 1));
        office.succeed("backup", backup);
        office.succeed("revoke", "gone");
        SignedDirectory latest = office.enrol(office.invite("later", 2)).directory();

        assertThat(office.succeed("restore", backup)).contains("gone was revoked after the backup, and stays revoked");
        assertThat(office.directory().digest()).isEqualTo(latest.digest());
    }

    @Test
    void authorityRebuiltFromAnOldBackupWarnsAndLearnsTheRestFromACep() {
        office.enrol(office.invite("gone", 1));
        Token usedLater = office.invite("later", 2);
        office.succeed("backup", backup);
        office.succeed("revoke", "gone");
        SignedDirectory held = office.enrol(usedLater).directory();

        AuthorityFixture rebuilt = new AuthorityFixture(folder.resolve("rebuilt"));
        assertThat(rebuilt.run("restore", backup).err()).contains("revoke it again");
        assertThat(rebuilt.refusal(usedLater)).endsWith("was cancelled");
        rebuilt.attempt(rebuilt.invite("meanwhile", 3), office.key(), 50);
        rebuilt.hear(held);

        assertThat(rebuilt.roll()).containsExactly("gone revoked", "later enrolled", "meanwhile enrolled");
        assertThat(rebuilt.directory().directory().follows(held.directory())).isTrue();
    }

    @Test
    void newerBackupIsMergedIntoAnOlderAuthority() {
        office.enrol(office.invite("gone", 1));
        office.succeed("backup", backup);
        AuthorityFixture standby = new AuthorityFixture(folder.resolve("standby"));
        standby.succeed("restore", backup);
        office.succeed("revoke", "gone");
        office.succeed("backup", backup + "2");

        assertThat(standby.succeed("restore", backup + "2")).contains("gone had been revoked");
        assertThat(standby.roll()).containsExactly("gone revoked");
    }

    @Test
    void foreignOrDamagedBackupChangesNothing() throws IOException {
        office.invite("relay", 1);
        new AuthorityFixture(folder.resolve("foreign")).init().succeed("backup", backup);
        assertThat(office.refusal("restore", backup)).contains("another authority");

        Path own = folder.resolve("own");
        office.succeed("backup", own.toString());
        byte[] whole = Files.readAllBytes(own);
        for (byte[] damaged :
                List.of(new byte[0], Arrays.copyOf(whole, whole.length / 2), Arrays.copyOfRange(whole, 9, 999))) {
            assertThat(office.refusal("restore", Files.write(own, damaged).toString()))
                    .contains(own.toString());
        }
        assertThat(office.refusal("restore", backup + "-missing")).contains("no such file");
        assertThat(office.roll()).containsExactly("relay invited");
        assertThat(state).isDirectoryNotContaining("glob:**/restore*");
    }

    @ParameterizedTest
    @CsvSource({"authority.key, 0", "authority.key, 20", "authority.db, 0", "authority.db, 200", "authority.yaml, 5"})
    void damagedFileIsNamedAndABackupBringsItBack(String name, int length) throws IOException {
        office.enrol(office.invite("relay", 1));
        office.succeed("backup", backup);
        Path file = state.resolve(name);
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), length));

        assertThat(office.refusal("invite", "unit", "--device", "02:00:00:00:00:02"))
                .contains(file.toString());
        Files.delete(file);
        office.succeed("restore", backup);
        office.enrol(office.invite("unit", 2));
        assertThat(office.roll()).containsExactly("relay enrolled", "unit enrolled");
    }

    @Test
    void databaseOfALaterReleaseIsLeftAlone() throws Exception {
        Path file = state.resolve("authority.db");
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file.toUri());
                var statement = connection.createStatement()) {
            statement.execute("PRAGMA user_version = 999");
        }
        byte[] before = Files.readAllBytes(file);

        assertThat(office.refusal("list")).contains("a later release wrote this database (version 999");
        assertThat(file).hasBinaryContent(before);
    }

    @Test
    void exampleSettingsWorkInAStateDirectory() throws IOException {
        Path example = Path.of(System.getProperty("cep.root"), "config/authority.yaml");
        Files.copy(example, state.resolve("authority.yaml"), StandardCopyOption.REPLACE_EXISTING);

        assertThat(office.invite("relay", 1).endpoints())
                .map(Endpoint::toString)
                .containsExactly("192.0.2.1:61850", "198.51.100.1:61850");
    }
}
