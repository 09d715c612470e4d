package org.cep.authority.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.cep.authority.registry.Registrar;
import org.cep.authority.store.Database;
import org.cep.core.alarm.Alarm;
import org.cep.core.control.Message;
import org.cep.core.control.Transcript;
import org.cep.core.crypto.Kem;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Revocation;
import org.cep.core.directory.Signer;
import org.cep.core.frame.MacAddress;
import org.cep.core.keying.KeyingStatus;
import org.cep.core.rig.Caller;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Rig;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Endpoint;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Running CEPs and their authority. Changes reach it through the database, as those of another process do. */
class SubscriptionTest {
    private final Rig rig = new Rig();
    private final Cep relay = rig.enrol("relay");
    private final Cep cepId = rig.enrol("unit");
    private final Database database = Database.inMemory();
    private Authority authority;

    @BeforeEach
    void start() {
        rig.enrol("spare");
        database.put(rig.directory());
        authority = new Authority(database, rig.authority(), rig.algorithms(), rig.random(), _ -> {});
        rig.wires().listen(Rig.AUTHORITY, authority);
        rig.start();
    }

    @AfterEach
    void close() {
        database.close();
    }

    @Test
    void revocationIsPushedAsADeltaWithNoTimePassing() {
        assertThat(relay.status().authorityConnected() && relay.status().keyed())
                .isTrue();
        new Registrar(database, rig.random()).revoke("unit");
        authority.poll();
        rig.wires().flush();

        assertThat(relay.status().peers())
                .extracting(KeyingStatus.PeerStatus::name)
                .containsExactly("spare");
        assertThat(cepId.alarms()).contains(Alarm.Kind.REVOKED);
        assertThat(rig.wires().sent(Message.Update.class))
                .isNotEmpty()
                .allMatch(passage ->
                        ((Message.Update) passage.message()).delta().base().length() > 0);
    }

    @Test
    void cepThatMissedManyChangesGetsOneDelta() {
        rig.wires().cut(relay.control());
        Binding spare = database.directory("default").byName("spare").orElseThrow();
        for (int port = 1; port <= 20; port++) {
            new Registrar(database, rig.random()).move("default", spare.cepId(), new Endpoint("192.0.2.99", port));
            authority.poll();
        }
        new Registrar(database, rig.random()).revoke("spare");
        rig.wires().cut(cepId.control());
        authority.poll();
        Bytes held = relay.stored().digest();

        rig.wires().mend(relay.control());
        rig.passMillis(2000);

        assertThat(relay.stored().digest())
                .isEqualTo(database.directory("default").digest());
        assertThat(((Message.Update)
                                rig.wires().sent(Message.Update.class).getLast().message())
                        .delta()
                        .base())
                .isEqualTo(held);
    }

    @Test
    void changesThatCepsAskForAtOnceMakeOneDirectory() {
        authority.poll();
        rig.passMillis(1000);
        long before = database.directory("default").serial();
        for (Cep cep : List.of(relay, cepId)) {
            cep.choices().algorithms("AES-256-GCM");
            cep.reload();
        }
        rig.passMillis(100);

        authority.poll();

        Directory after = database.directory("default");
        assertThat(after.serial()).isEqualTo(before + 1);
        assertThat(List.of("relay", "unit"))
                .allSatisfy(name -> assertThat(after.byName(name)
                                .orElseThrow()
                                .abilities()
                                .choices()
                                .frames())
                        .containsExactly("AES-256-GCM"));
    }

    @Test
    void missOnAnAddressIsResolved() {
        Cep newcomer = enrolUnannounced();
        relay.keying().resolve(new MacAddress(newcomer.address()), rig.now());
        rig.wires().flush();

        assertThat(relay.stored().directory().byName("newcomer")).isPresent();
    }

    @Test
    void missOnACallersNameIsResolved() {
        Cep newcomer = enrolUnannounced();
        Caller caller = rig.call(relay.control());
        var request = new Message.Request(
                "newcomer",
                newcomer.binding().cepId(),
                relay.binding().cepId(),
                1,
                caller.hello().nonce(),
                List.of(),
                List.of(),
                false);
        caller.say(new Transcript(caller.hello()).sign(request, newcomer.signer()));

        assertThat(rig.wires().sent(Message.Resolve.class).getFirst().message())
                .isEqualTo(new Message.Resolve("newcomer"));
        assertThat(relay.stored().directory().byName("newcomer")).isPresent();
    }

    @Test
    void onlyACepItselfCanMoveItsControlAddress() {
        assertThat(subscribeFromElsewhere(cepId.signer())).isInstanceOf(Message.Refusal.class);
        assertThat(cepId.stored().directory().byName("relay").map(Binding::control))
                .contains(relay.control());

        assertThat(subscribeFromElsewhere(relay.signer())).isInstanceOf(Message.Signed.class);
        assertThat(cepId.stored().directory().byName("relay").map(Binding::control))
                .contains(Rig.STRANGER);
    }

    @Test
    void movesCountAgainstTheLimitOnBindingChangesAcrossConnections() {
        long before = database.directory("default").serial();
        List<Message> answers = IntStream.rangeClosed(1, 30)
                .mapToObj(port -> subscribe(rig, relay, relay.signer(), new Endpoint("192.0.2.99", port)))
                .toList();

        assertThat(database.directory("default").serial()).isEqualTo(before + 10);
        assertThat(answers.subList(10, 30))
                .allMatch(answer -> answer.toString().contains("more than one change of its binding"));
        rig.skipNanos(1_000_000_000);
        assertThat(subscribe(rig, relay, relay.signer(), Rig.STRANGER)).isInstanceOf(Message.Signed.class);
    }

    @Test
    void moveToAnotherCepsAddressIsRefused() {
        Binding other = database.directory("default").byName("spare").orElseThrow();

        assertThat(subscribe(rig, relay, relay.signer(), other.control()).toString())
                .contains("is the address of spare");
    }

    @Test
    void strangerLearnsNothing() {
        for (Message question : List.of(new Message.Want(Bytes.EMPTY), new Message.Resolve("relay"))) {
            Caller caller = rig.call(Rig.AUTHORITY);
            caller.say(question);
            assertThat(caller.refusal()).startsWith("unexpected");
        }
    }

    @Test
    void impostorAtTheAuthoritysAddressIsNotBelieved() {
        rig.wires().kill(Rig.AUTHORITY);
        database.put(rig.directory().with(Revocation.of(cepId.binding())));
        rig.wires()
                .listen(
                        Rig.AUTHORITY,
                        new Authority(database, cepId.signer(), rig.algorithms(), rig.random(), _ -> {}));
        rig.passMillis(4500);

        assertThat(relay.status().directorySerial()).isEqualTo(3);
        assertThat(relay.alarms()).containsExactly(Alarm.Kind.AUTHORITY_UNREACHABLE);
    }

    private Cep enrolUnannounced() {
        Cep newcomer = rig.enrol("newcomer");
        database.put(rig.directory());
        return newcomer;
    }

    private Message subscribeFromElsewhere(Signer signer) {
        return subscribe(rig, relay, signer, Rig.STRANGER);
    }

    /** The authority's answer to one who subscribes as this CEP, with this key and control address. */
    static Message subscribe(Rig rig, Cep cep, Signer signer, Endpoint control) {
        Caller caller = rig.call(Rig.AUTHORITY);
        Kem kem = rig.algorithms().kems().getFirst();
        var request = new Message.Subscribe(
                "default",
                cep.binding().cepId(),
                cep.keying() == null ? 0 : cep.keying().self().boot(),
                control,
                kem.name(),
                Bytes.of(kem.generate(rig.random()).publicKey()));
        return caller.say(new Transcript(caller.hello()).sign(request, signer));
    }
}
