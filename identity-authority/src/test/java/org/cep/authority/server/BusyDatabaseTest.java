package org.cep.authority.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.cep.authority.registry.Registrar;
import org.cep.authority.store.AuthorityState;
import org.cep.authority.store.Database;
import org.cep.authority.store.Invitation;
import org.cep.authority.store.Settings;
import org.cep.core.control.Enrolment;
import org.cep.core.control.Message;
import org.cep.core.control.Token;
import org.cep.core.directory.Abilities;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Role;
import org.cep.core.frame.MacAddress;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Rig;
import org.cep.core.wire.Endpoint;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Another process holds the database's write lock, while the rig's thread is the control thread. */
class BusyDatabaseTest {
    @TempDir
    Path folder;

    private final Rig rig = new Rig();
    private final Cep relay = rig.enrol("relay");
    private final Cep mover = rig.enrol("mover");
    private final Queue<Runnable> forControl = new ConcurrentLinkedQueue<>();
    private Authority authority;

    @Test
    void heartbeatsAreAnsweredWhileAnEnrolmentAMoveAndAnAmendmentWait() throws SQLException {
        AuthorityState home = AuthorityState.at(folder);
        home.init(new Settings(List.of(Rig.AUTHORITY)), rig.authority());
        try (Database database = home.open();
                ExecutorService thread = Executors.newSingleThreadExecutor();
                Connection other = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("authority.db"));
                Statement lock = other.createStatement()) {
            database.put(rig.directory());
            Invitation invitation = new Registrar(database, rig.random())
                    .invite("newcomer", "default", Role.of("newcomer", List.of(new MacAddress(0x0200_0000_0099L))));
            authority = new Authority(
                    database,
                    rig::authority,
                    rig.algorithms(),
                    rig.random(),
                    _ -> {},
                    new Authority.Threads(thread, forControl::add));
            rig.wires().listen(Rig.AUTHORITY, authority);
            relay.boot();
            rig.passMillis(200);

            lock.execute("BEGIN IMMEDIATE");
            List<Enrolment.Outcome> outcomes = new ArrayList<>();
            Endpoint control = Endpoint.parse("192.0.2.99:61851");
            Token token = new Token(
                    List.of(Rig.AUTHORITY),
                    rig.authority().identity().fingerprint(),
                    invitation.id(),
                    invitation.secret());
            new Enrolment(
                            token,
                            rig.signer("ML-DSA-44"),
                            control,
                            Abilities.UNSTATED,
                            rig.algorithms(),
                            rig.random(),
                            outcomes::add)
                    .start(rig.wires().dialerAt(control), Rig.AUTHORITY);
            rig.wires().flush();
            finish(thread, 1);
            assertThat(SubscriptionTest.subscribe(rig, mover, mover.signer(), Rig.STRANGER))
                    .isInstanceOf(Message.Signed.class);
            relay.choices().algorithms("AES-256-GCM");
            relay.reload();
            for (int tenths = 0; tenths < 80; tenths++) {
                authority.poll();
                authority.tidy();
                rig.passMillis(100);
                assertThat(relay.status().authorityConnected()).isTrue();
            }
            assertThat(outcomes).isEmpty();
            assertThat(forControl).as("work that got past the lock").isEmpty();

            lock.execute("ROLLBACK");
            finish(thread, 3);
            Directory after = relay.stored().directory();
            assertThat(outcomes).singleElement().isInstanceOf(Enrolment.Accepted.class);
            assertThat(after.byName("newcomer")).isPresent();
            assertThat(after.byName("mover").map(Binding::control)).contains(Rig.STRANGER);
            assertThat(after.byName("relay").orElseThrow().abilities().choices().frames())
                    .containsExactly("AES-256-GCM");
        }
    }

    /** Each round waits for the database's thread, and then lets the control thread have what it handed back. */
    private void finish(Executor thread, int rounds) {
        for (int round = 0; round < rounds; round++) {
            if (round > 0) {
                authority.poll();
            }
            CompletableFuture.runAsync(() -> {}, thread).join();
            for (int left = forControl.size(); left > 0; left--) {
                forControl.remove().run();
            }
            rig.wires().flush();
        }
    }
}
