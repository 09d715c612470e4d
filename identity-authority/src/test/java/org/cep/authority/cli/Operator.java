package org.cep.authority.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedWriter;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.stream.Stream;
import org.cep.authority.registry.Registrar;
import org.cep.authority.store.AuthorityState;
import org.cep.authority.store.Database;
import org.cep.authority.store.Invitation;
import org.cep.core.directory.Abilities;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Identity;
import org.cep.core.directory.Role;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Endpoint;

/** Runs cep-authority in this process on one state directory, and enrols CEPs straight into its database. */
final class Operator {
    record Outcome(int exitCode, String output, String errors) {}

    private final Path state;
    private int enrolled;

    Operator(Path state) {
        this.state = state;
    }

    static Outcome run(Object... words) {
        StringWriter output = new StringWriter();
        StringWriter errors = new StringWriter();
        int exitCode = CepAuthority.commandLine()
                // Buffered as a process's is, so that what a command leaves unflushed is missed here too.
                .setOut(new PrintWriter(new BufferedWriter(output), true))
                .setErr(new PrintWriter(errors))
                .execute(Stream.of(words).map(Object::toString).toArray(String[]::new));
        return new Outcome(exitCode, output.toString(), errors.toString());
    }

    Outcome attempts(Object... words) {
        return run(Stream.concat(Stream.of(words), Stream.of("--state", state)).toArray());
    }

    Outcome does(Object... words) {
        Outcome outcome = attempts(words);
        assertThat(outcome.exitCode).as(outcome.errors).isZero();
        return outcome;
    }

    /** Returns the errors of a command that must stop for confirmation, having changed nothing. */
    String isAsked(Object... words) {
        Bytes before = directory().digest();
        Outcome outcome = attempts(words);
        assertThat(outcome.exitCode).isOne();
        assertThat(outcome.errors).contains("add --yes");
        assertThat(directory().digest()).isEqualTo(before);
        return outcome.errors;
    }

    void enrols(String name, String ied, Stage stage, String bus) {
        enrols(name, bus, new Role(List.of(new MacAddress(0x0200_0000_0000L | (enrolled + 1))), List.of(ied), stage));
    }

    void enrols(String name, String bus, Role role) {
        enrolled++;
        try (Database database = open()) {
            Registrar registrar = new Registrar(database, new SecureRandom());
            Invitation invitation = registrar.invite(name, bus, role);
            registrar.enrol(
                    invitation.id(),
                    new Identity("ML-DSA-65", Bytes.random(32, new SecureRandom())),
                    new Endpoint("192.0.2." + enrolled, 61851),
                    Abilities.UNSTATED,
                    _ -> true);
        }
    }

    void enrols(Stage stage, String... ieds) {
        Stream.of(ieds).forEach(ied -> enrols(ied, ied, stage, Registrar.DEFAULT_BUS));
    }

    Database open() {
        return AuthorityState.at(state).open();
    }

    Directory directory() {
        try (Database database = open()) {
            return database.directory(Registrar.DEFAULT_BUS);
        }
    }

    StreamPolicy stream(String name) {
        return directory().streams().stream()
                .filter(stream -> stream.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
