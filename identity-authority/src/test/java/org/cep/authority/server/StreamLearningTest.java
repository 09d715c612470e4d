package org.cep.authority.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cep.authority.registry.Proposal;
import org.cep.authority.registry.Registrar;
import org.cep.authority.registry.StreamLearning;
import org.cep.authority.store.AuditQuery;
import org.cep.authority.store.Database;
import org.cep.authority.store.Invitation;
import org.cep.core.control.Coverage;
import org.cep.core.control.Health;
import org.cep.core.control.Journal;
import org.cep.core.directory.Abilities;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.LearnedStream;
import org.cep.core.directory.Publication;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamPublishers;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Passed;
import org.cep.core.envelope.Verdict;
import org.cep.core.frame.MacAddress;
import org.cep.core.frame.Packets;
import org.cep.core.meter.PublisherWatch;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.Rig;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Running CEPs report what their devices send, as the appliance does each second. */
class StreamLearningTest {
    private static final String TRIP = "Q1/LLN0$GO$Trip";

    private final Rig rig = new Rig();
    private final Cep relay = rig.enrol("relay");
    private final Cep other = rig.enrol("other");
    private final Database database = Database.inMemory();
    private final Registrar registrar = new Registrar(database, rig.random());
    private Authority authority;

    @BeforeEach
    void start() {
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
    void newStreamsAreInEveryDirectoryWithinFiveSecondsAndInOneBatch() {
        long before = directory().serial();
        send(relay, relay.address(), TRIP);
        send(relay, relay.address(), "second");
        send(other, other.address(), "third");
        run(4);

        assertThat(learned()).containsExactlyInAnyOrder(TRIP + " relay", "second relay", "third other");
        assertThat(send(other, other.address(), TRIP)).isEqualTo(Drop.FOREIGN_STREAM);
        assertThat(database.audit().latest(AuditQuery.of(TRIP), 5)).hasSize(1);
        run(12);
        assertThat(directory().serial()).isEqualTo(before + 1);
    }

    @Test
    void streamThatTwoClaimGoesToNeitherUntilOneHasStopped() {
        send(other, other.address(), TRIP);
        run(1);
        for (int round = 0; round < 2; round++) {
            assertThat(send(relay, relay.address(), TRIP)).isEqualTo(Passed.SEALED);
            run(59);
            assertThat(learned()).isEmpty();
        }
        run(5);
        assertThat(learned()).containsExactly(TRIP + " relay");
    }

    @Test
    void cepGetsNeitherAnothersStreamNorMoreThanItsShare() {
        send(relay, relay.address(), TRIP);
        run(4);
        for (int round = 0; round < 2; round++) {
            String prefix = round + "/";
            List<StreamLearning.Claim> claims = Stream.concat(
                            Stream.of(claim(other.address(), TRIP), claim(relay.address(), "not its device")),
                            IntStream.range(0, 200).mapToObj(n -> claim(other.address(), prefix + n)))
                    .toList();
            assertThat(StreamLearning.store(database, "default", claims)).isTrue();
        }

        assertThat(learned())
                .hasSize(1 + LearnedStream.MAX_PER_CEP)
                .contains(TRIP + " relay")
                .noneMatch(row -> row.startsWith("not"));
    }

    @Test
    void spareInheritsTheStreamEvenWithAnotherDevice() {
        send(relay, relay.address(), TRIP);
        run(4);
        Invitation spare = registrar.inviteReplacement(
                "relay", role -> role.withDevices(List.of(new MacAddress(0x0200_0000_0077L))));
        long cepId = registrar
                .enrol(spare.id(), rig.signer("ML-DSA-44").identity(), Rig.STRANGER, Abilities.UNSTATED, _ -> true)
                .binding()
                .cepId();
        run(1);

        assertThat(StreamPublishers.of(directory()).values()).singleElement().matches(entry -> entry.includes(cepId));
        assertThat(send(other, other.address(), TRIP)).isEqualTo(Drop.FOREIGN_STREAM);
    }

    @Test
    void revokedCepsStreamIsFreeAndIsLearnedAnew() {
        send(relay, relay.address(), TRIP);
        send(relay, relay.address(), "second");
        run(4);
        registrar.revoke("relay");
        run(1);

        assertThat(send(other, other.address(), TRIP)).isEqualTo(Passed.SEALED);
        run(4);
        assertThat(learned()).containsExactly(TRIP + " other");
    }

    @Test
    void streamFollowsItsDeviceToAnotherCep() {
        long device = relay.address();
        send(relay, device, TRIP);
        send(relay, device, "stays");
        run(4);
        registrar.amend("relay", role -> role.withDevices(List.of(new MacAddress(0x0200_0000_0077L))));
        registrar.amend(
                "other", role -> role.withDevices(List.of(new MacAddress(other.address()), new MacAddress(device))));
        run(1);

        assertThat(send(other, device, TRIP)).isEqualTo(Passed.SEALED);
        assertThat(send(relay, 0x0200_0000_0077L, "stays")).isEqualTo(Passed.SEALED);
        run(4);
        assertThat(learned()).containsExactlyInAnyOrder(TRIP + " other", "stays relay");
        assertThat(send(relay, 0x0200_0000_0077L, TRIP)).isEqualTo(Drop.FOREIGN_STREAM);
        assertThat(send(other, device, "stays")).isEqualTo(Drop.FOREIGN_STREAM);
    }

    @Test
    void changeThatWasShownBeforeAStreamWasLearnedStillApplies() {
        Proposal shown = Proposal.of(directory())
                .withBindings(
                        List.of(relay.binding().withRole(relay.binding().role().withStage(Stage.MONITOR))));
        send(relay, relay.address(), TRIP);
        run(4);

        registrar.adopt(List.of(shown));
        assertThat(directory().byName("relay").map(Binding::stage)).contains(Stage.MONITOR);
        assertThat(learned()).containsExactly(TRIP + " relay");
    }

    private Verdict send(Cep cep, long device, String name) {
        return cep.fromDevice(Frames.of(Frames.MULTICAST, device, Packets.goose(1, false, name)));
    }

    private StreamLearning.Claim claim(long device, String name) {
        Publication named = Publication.parse(name);
        return new StreamLearning.Claim(
                other.binding().cepId(), new Publication(named.address(), named.text(), new MacAddress(device)), true);
    }

    private void run(int seconds) {
        for (int second = 0; second < seconds; second++) {
            for (Cep cep : List.of(relay, other)) {
                var watch = new PublisherWatch(
                        cep.bridge().outbound().meters(), cep.bridge().inbound().meters());
                List<Health.Claim> claims = watch.observe(
                                cep.bridge().snapshots().table(), rig.now())
                        .claims();
                cep.keying()
                        .report(
                                new Health(
                                        "1",
                                        "",
                                        0,
                                        List.of(),
                                        List.of(),
                                        List.of(),
                                        claims,
                                        Coverage.UNKNOWN,
                                        Journal.NONE),
                                rig.now());
            }
            authority.poll();
            rig.passMillis(1000);
        }
    }

    private Directory directory() {
        return database.directory("default");
    }

    private List<String> learned() {
        return directory().learned().stream()
                .map(stream -> stream.name() + " " + stream.cep())
                .toList();
    }
}
