package org.cep.authority.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.cep.authority.registry.Registrar;
import org.cep.authority.server.Authority;
import org.cep.authority.store.AuthorityState;
import org.cep.authority.store.Database;
import org.cep.core.control.Enrolment;
import org.cep.core.control.Message;
import org.cep.core.control.Token;
import org.cep.core.directory.Abilities;
import org.cep.core.directory.Delta;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.directory.Signer;
import org.cep.core.rig.Rig;
import org.cep.core.wire.Endpoint;

/** An authority in a folder, worked through its command line, with CEPs that reach it in memory. */
final class AuthorityFixture {
    private final Path state;
    private final Rig rig = new Rig();
    private int ceps;

    /** What a command did. */
    record Ran(int status, String out, String err) {}

    AuthorityFixture(Path state) {
        this.state = state;
    }

    AuthorityFixture init() {
        succeed("init", "--listen", Rig.AUTHORITY.toString(), "--identity", "ml-dsa-44");
        return this;
    }

    Ran run(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = CepAuthority.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(Stream.concat(Stream.of(arguments), Stream.of("--state", state.toString()))
                        .toArray(String[]::new));
        return new Ran(status, out.toString(), err.toString());
    }

    String succeed(String... arguments) {
        Ran ran = run(arguments);
        assertThat(ran.status).as(ran.err).isZero();
        return ran.out;
    }

    /** The one line with which a command fails. */
    String refusal(String... arguments) {
        Ran ran = run(arguments);
        assertThat(ran.status).as(ran.err).isOne();
        assertThat(ran.out).isEmpty();
        assertThat(ran.err)
                .hasLineCount(1)
                .startsWith("cep-authority " + arguments[0] + ": ")
                .doesNotContain("Exception", "internal error");
        return ran.err;
    }

    Token invite(String name, int device) {
        return Token.parse(succeed("invite", name, "--device", "02:00:00:00:00:%02x".formatted(device)));
    }

    Signer key() {
        return rig.signer("ML-DSA-44");
    }

    Enrolment.Accepted enrol(Token token) {
        Enrolment.Outcome outcome = attempt(token, key(), ++ceps);
        assertThat(outcome).isInstanceOf(Enrolment.Accepted.class);
        return (Enrolment.Accepted) outcome;
    }

    /** Why a CEP with a new key is not enrolled with this token. */
    String refusal(Token token) {
        return ((Enrolment.Failed) attempt(token, key(), ++ceps)).reason();
    }

    Enrolment.Outcome attempt(Token token, Signer key, int host) {
        List<Enrolment.Outcome> outcomes = new ArrayList<>();
        Endpoint control = Endpoint.parse("192.0.2." + host + ":61851");
        serve(() -> {
            new Enrolment(token, key, control, Abilities.UNSTATED, rig.algorithms(), rig.random(), outcomes::add)
                    .start(rig.wires().dialerAt(control), Rig.AUTHORITY);
            rig.wires().flush();
        });
        assertThat(outcomes).hasSize(1);
        return outcomes.getFirst();
    }

    /** The directory that a CEP would get now. */
    SignedDirectory directory() {
        try (Database database = AuthorityState.at(state).open()) {
            return SignedDirectory.sign(
                    database.directory(Registrar.DEFAULT_BUS),
                    AuthorityState.at(state).signer());
        }
    }

    /** A CEP that holds this directory connects, and announces it as each one does. */
    void hear(SignedDirectory held) {
        serve(() -> {
            var caller = rig.call(Rig.AUTHORITY);
            assertThat(caller.say(new Message.Announce(held.announcement()))).isInstanceOf(Message.Want.class);
            caller.say(new Message.Update(Delta.whole(held)));
        });
    }

    /** Each row of the list as its name and state. */
    List<String> roll() {
        return succeed("list")
                .lines()
                .skip(1)
                .map(row -> row.replaceAll("^(\\S+) +\\S+ +(\\S+).*", "$1 $2"))
                .toList();
    }

    private void serve(Runnable visits) {
        AuthorityState home = AuthorityState.at(state);
        try (Database database = home.open()) {
            rig.wires()
                    .listen(
                            Rig.AUTHORITY,
                            new Authority(database, home.signer(), rig.algorithms(), rig.random(), _ -> {}));
            visits.run();
        }
    }
}
