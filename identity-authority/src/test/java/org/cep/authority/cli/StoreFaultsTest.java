package org.cep.authority.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.cep.authority.registry.Registrar;
import org.cep.authority.store.AuthorityState;
import org.cep.authority.store.Database;
import org.cep.authority.store.DeclarationsTable;
import org.cep.core.directory.StreamPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The authority's files after a crash, on a failing disk, and under input that is too large. */
class StoreFaultsTest {
    private static final String SCD = Path.of(System.getProperty("cep.root", "."), "config/three-bays.scd")
            .toString();

    private final Path folder;
    private final Path state;
    private final AuthorityFixture office;

    StoreFaultsTest(@TempDir Path folder) {
        this.folder = folder;
        state = folder.resolve("state");
        office = new AuthorityFixture(state).init();
    }

    /** A process that is killed while it writes leaves the start of what it meant to add to the write-ahead log. */
    @Test
    void writeThatIsCutOffAnywhereIsStoredWholeOrNotAtAll() throws IOException {
        office.invite("relay", 1);
        byte[] base = Files.readAllBytes(state.resolve("authority.db"));
        byte[] log;
        try (Database keepsTheLog = AuthorityState.at(state).open()) {
            assertThat(keepsTheLog.serials()).isEmpty();
            office.succeed("import-scl", SCD);
            log = Files.readAllBytes(state.resolve("authority.db-wal"));
        }

        Set<String> outcomes = new TreeSet<>();
        for (int sixth = 1; sixth <= 6; sixth++) {
            Files.write(state.resolve("authority.db"), base);
            Files.write(state.resolve("authority.db-wal"), Arrays.copyOf(log, log.length * sixth / 6));
            try (Database database = AuthorityState.at(state).open()) {
                outcomes.add(database.directory(Registrar.DEFAULT_BUS).streams().size() + " streams, "
                        + database.audit().head().number() + " entries, inputs kept: "
                        + !new DeclarationsTable(database)
                                .json(Registrar.DEFAULT_BUS)
                                .isEmpty());
            }
            assertThat(office.roll()).containsExactly("relay invited");
        }
        assertThat(outcomes)
                .containsExactly("0 streams, 2 entries, inputs kept: false", "5 streams, 3 entries, inputs kept: true");
    }

    @Test
    void directoryThatIsOffByABitIsNeverSignedAndABackupBringsItBack() throws IOException {
        office.succeed("import-scl", SCD);
        String policy = office.succeed("policy", "export");
        String backup = folder.resolve("backup").toString();
        office.succeed("backup", backup);
        Path file = state.resolve("authority.db");
        Files.writeString(
                file,
                Files.readString(file, StandardCharsets.ISO_8859_1).replace("Q3_RELAY", "Q7_RELAY"),
                StandardCharsets.ISO_8859_1);

        assertThat(office.refusal("stage", "enforce", "--all"))
                .contains(file.toString(), "damaged", "cep-authority restore");

        Files.move(file, folder.resolve("damaged"));
        office.succeed("restore", backup);
        assertThat(office.succeed("policy", "export")).isEqualTo(policy);
    }

    @Test
    void keyThatIsOffByABitIsNamedAndABackupBringsItBack() throws IOException {
        String backup = folder.resolve("backup").toString();
        office.succeed("backup", backup);
        Path file = state.resolve("authority.key");
        byte[] key = Files.readAllBytes(file);
        key[key.length - 1] ^= 1;
        Files.write(file, key);

        assertThat(office.refusal("backup", backup + "2")).contains(file + " is not the key that the database names");
        assertThat(office.refusal("invite", "relay", "--device", "02:00:00:00:00:01"))
                .contains(file.toString());

        Files.delete(file);
        office.succeed("restore", backup);
        office.enrol(office.invite("relay", 1));
    }

    @Test
    void fileBeyondALimitNamesItAndChangesNothing() throws IOException {
        office.succeed("import-scl", SCD);
        String policy = office.succeed("policy", "export");
        String listed = IntStream.rangeClosed(0, StreamPolicy.MAX_SUBSCRIBERS)
                .mapToObj(n -> "<IEDName>R" + n + "</IEDName>")
                .collect(Collectors.joining());
        Path crowded = Files.writeString(
                folder.resolve("crowded.scd"),
                Files.readString(Path.of(SCD)).replaceFirst("(<GSEControl [^>]*)/>", "$1>" + listed + "</GSEControl>"));
        Path huge = folder.resolve("huge.scd");
        try (var sparse = new RandomAccessFile(huge.toFile(), "rw")) {
            sparse.setLength((1L << 30) + 1);
        }

        assertThat(office.refusal("import-scl", crowded.toString(), "--yes"))
                .containsPattern("Q1_RELAY/PROT/\\w+ has \\d+ subscribers, and the limit is 4096");
        assertThat(office.refusal("import-scl", huge.toString(), "--yes")).contains("huge.scd", "limit of 1 GiB");
        assertThat(office.succeed("policy", "export")).isEqualTo(policy);
    }
}
