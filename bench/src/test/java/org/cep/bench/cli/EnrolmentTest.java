package org.cep.bench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.cep.appliance.cli.Cep;
import org.cep.authority.cli.CepAuthority;
import org.cep.authority.server.Authority;
import org.cep.authority.store.AuthorityState;
import org.cep.authority.store.Database;
import org.cep.core.crypto.Algorithms;
import org.cep.core.directory.Signer;
import org.cep.core.rig.Loopback;
import org.cep.core.wire.Endpoint;
import org.cep.host.net.ControlNetwork;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** Both programs' command lines in one process, with the authority listening on loopback. */
@Timeout(120)
class EnrolmentTest {
    @TempDir
    Path folder;

    private final List<Throwable> faults = new CopyOnWriteArrayList<>();
    private final ControlNetwork network = new ControlNetwork(faults::add);
    private final List<String> log = new CopyOnWriteArrayList<>();
    private Endpoint listen;
    private Database database;
    private String token;

    private record Ran(int status, String out, String err) {}

    @BeforeEach
    void invite() throws IOException {
        listen = Loopback.freeEndpoint();
        authority("init", "--listen", listen.toString());
        database = AuthorityState.at(folder.resolve("authority")).open();
        token = authority("invite", "relay", "--device", "02:00:00:00:00:01");
    }

    @AfterEach
    void close() {
        network.close();
        database.close();
        assertThat(faults).isEmpty();
        assertThat(log).noneMatch(line -> line.contains(token.substring(token.length() - 30)));
    }

    @Test
    void enrolmentWaitsForTheAuthorityAndLeavesPrivateFiles() throws IOException {
        assertThat(cep("one", "check").err).contains("this CEP is not enrolled");
        assertThat(refusal("one", "enroll", token))
                .contains("cannot reach the authority", "The token can be used again");
        serve();

        assertThat(cep("one", "enroll", token).out)
                .startsWith("Enrolled as relay on bus default with the ML-DSA-65 key");
        assertThat(cep("one", "check").out).contains("Enrolled as relay on bus default for [02:00:00:00:00:01]");
        assertThat(folder.resolve("one")).isDirectoryNotContaining("glob:**/candidate*");
        try (Stream<Path> files = Files.walk(folder.resolve("one"))) {
            for (Path file : files.toList()) {
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                        .as("%s", file)
                        .endsWith("------");
            }
        }
    }

    @Test
    void eachMistakeGetsOneLineAndCostsNoEnrolment() throws IOException {
        serve();
        cep("one", "enroll", token);
        byte[] key = Files.readAllBytes(folder.resolve("one/identity.key"));
        String cancelled = authority("invite", "unit", "--device", "02:00:00:00:00:02");
        authority("revoke", "unit");

        assertThat(refusal("two", "enroll", token)).contains("the invitation for relay was already used");
        assertThat(refusal("two", "enroll", token.substring(0, token.length() - 3)))
                .contains("cut short or mistyped");
        assertThat(refusal("one", "enroll", cancelled)).contains("already enrolled as relay", "--replace");
        assertThat(refusal("one", "enroll", cancelled, "--replace")).contains("was cancelled");
        assertThat(refusal("one", "status")).contains("no CEP is running");
        assertThat(refusal("one", "reload")).contains("no CEP is running");
        assertThat(folder.resolve("one/identity.key")).hasBinaryContent(key);
        assertThat(cep("one", "check").out).contains("Enrolled as relay");
    }

    @ParameterizedTest
    @ValueSource(strings = {"identity.key", "enrolment", "directory"})
    void checkNamesADamagedStateFile(String name) throws IOException {
        serve();
        cep("one", "enroll", token);
        Path file = folder.resolve("one").resolve(name);
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 20));
        Ran ran = cep("one", "check", "--strict");

        assertThat(ran.status).isOne();
        assertThat(ran.err).contains(file + ": ", "cut short").doesNotContain("Exception");
    }

    @Test
    void checkOfABadFileNamesTheLine() throws IOException {
        Files.writeString(folder.resolve("bad.yaml"), "state: bad\nportz: {}\n");

        assertThat(refusal("bad", "check")).contains("bad.yaml:2", "ports");
    }

    private void serve() {
        Signer signer = AuthorityState.at(folder.resolve("authority")).signer();
        network.listen(listen, new Authority(database, signer, Algorithms.standard(), new SecureRandom(), log::add));
    }

    private String refusal(String name, String... arguments) throws IOException {
        Ran ran = cep(name, arguments);
        assertThat(ran.status).as(ran.err).isOne();
        assertThat(ran.out).isEmpty();
        assertThat(ran.err).hasLineCount(1).doesNotContain("Exception", "internal error", "cep1-");
        return ran.err;
    }

    private Ran cep(String name, String... arguments) throws IOException {
        Path file = folder.resolve(name + ".yaml");
        if (!Files.exists(file)) {
            Files.writeString(
                    file,
                    "state: " + name
                            + "\nports: {device: absent0, bus: absent1}\ncontrol: {listen: '127.0.0.1:61851'}\n");
        }
        return run(Cep.commandLine(), "--config=" + file, arguments);
    }

    private String authority(String... arguments) {
        Ran ran = run(CepAuthority.commandLine(), "--state=" + folder.resolve("authority"), arguments);
        assertThat(ran.status).as(ran.err).isZero();
        return ran.out.strip();
    }

    private static Ran run(CommandLine program, String place, String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = program.setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(Stream.concat(Stream.of(arguments), Stream.of(place)).toArray(String[]::new));
        return new Ran(status, out.toString(), err.toString());
    }

    @Test
    void tokenInTheWrongPlaceIsNotRepeated() throws IOException {
        String half = token.substring(token.length() / 2);
        Ran ran = cep("one", "check", token.substring(0, token.length() / 2), half);
        assertThat(ran.status).isEqualTo(2);
        assertThat(ran.err).contains("(a token)").doesNotContain(half);
    }

    @Test
    void tokenBrokenIntoWordsStillEnrols() throws IOException {
        serve();
        assertThat(cep("one", "enroll", token.substring(0, 40), token.substring(40)).status)
                .isZero();
    }
}
