package org.cep.core.datapath;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import org.cep.core.alarm.Alarm;
import org.cep.core.bypass.Action;
import org.cep.core.bypass.Match;
import org.cep.core.bypass.Rule;
import org.cep.core.bypass.Rules;
import org.cep.core.control.Health;
import org.cep.core.directory.LearnedStream;
import org.cep.core.directory.Publication;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamAddress;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.envelope.Drop;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.MacAddress;
import org.cep.core.frame.Packets;
import org.cep.core.meter.PublisherWatch;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.Rig;
import org.cep.core.wire.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An enrolled device sends the name of another's stream. */
class ImitationTest {
    private static final String TRIP = "Q1/LLN0$GO$Trip";

    private final Rig rig = new Rig();
    private final Cep relay = rig.enrol("relay");
    private final Cep rogue = rig.enrol("rogue");
    private final Cep breaker = rig.enrol("breaker");

    @Test
    void imitationOfALearnedStreamIsDroppedAtItsOwnCepWhateverItsAddress() {
        learn(relay, EtherType.GOOSE, TRIP);
        rig.start();

        for (byte[] imitation : imitations()) {
            assertThat(rogue.fromDevice(imitation)).isEqualTo(Drop.FOREIGN_STREAM);
        }
        assertThat(alarms(rogue)).containsExactly(imitated(TRIP));
        for (Cep subscriber : List.of(breaker, rogue)) {
            assertThat(subscriber.receive(relay.send(goose(relay, 1, TRIP)))).hasSize(1);
        }
        assertThat(breaker.receive(rogue.send(goose(rogue, 1, TRIP + "2")))).hasSize(1);
        assertThat(watch(relay).claims()).isEmpty();

        rig.skipNanos(60_000_000_000L);
        assertThat(alarms(rogue)).doesNotContain(imitated(TRIP));
    }

    @Test
    void subscriberDropsWhatTheImitatorsCepSealsAllTheSame() {
        rig.start();
        List<byte[]> sealed = imitations().stream().map(rogue::seal).toList();
        rig.tell(breaker, learn(relay, EtherType.GOOSE, TRIP));

        assertThat(breaker.receive(sealed)).isEmpty();
        assertThat(breaker.count(Drop.FOREIGN_STREAM)).isEqualTo(sealed.size());
        assertThat(alarms(breaker)).containsExactly(imitated(TRIP));
    }

    @Test
    void policyWinsAndHoldsAtEveryAddress() {
        learn(rogue, EtherType.GOOSE, TRIP);
        rig.change(directory -> directory.withStreams(
                List.of(policy(1, TRIP, relay, Stage.ENFORCE), policy(7, "", rogue, Stage.ENFORCE))));
        rig.start();

        assertThat(imitations()).allMatch(imitation -> rogue.fromDevice(imitation) == Drop.FOREIGN_STREAM);
        assertThat(breaker.receive(relay.send(goose(relay, 1, TRIP)))).hasSize(1);
        assertThat(rogue.fromDevice(goose(rogue, 1, "unnamed"))).isEqualTo(Drop.FOREIGN_STREAM);
        assertThat(alarms(rogue)).containsExactly(imitated(TRIP), imitated("stream 1"));
    }

    @Test
    void policyThatKnowsOnlyTheAddressWinsToo() {
        learn(rogue, EtherType.GOOSE, TRIP);
        rig.change(directory -> directory.withStreams(List.of(policy(1, "", relay, Stage.ENFORCE))));
        rig.start();

        assertThat(breaker.receive(relay.send(goose(relay, 1, TRIP)))).hasSize(1);
        assertThat(rogue.fromDevice(goose(rogue, 7, TRIP))).isEqualTo(Drop.FOREIGN_STREAM);
    }

    @Test
    void streamInMonitorIsNoWayInForAnEnforcedName() {
        rig.change(directory -> directory.withStreams(
                List.of(policy(1, TRIP, relay, Stage.ENFORCE), policy(7, "other", rogue, Stage.MONITOR))));
        rig.start();

        assertThat(rogue.send(goose(rogue, 7, TRIP))).isEmpty();
        assertThat(breaker.receive(List.of(goose(rogue, 7, TRIP), goose(relay, 7, TRIP))))
                .isEmpty();
        assertThat(breaker.receive(List.of(goose(rogue, 7, "other")))).hasSize(1);
    }

    @Test
    void svIdBelongsToOnePublisherAtAnyDestinationOfItsAppId() {
        learn(relay, EtherType.SV, "MU");
        rig.start();

        assertThat(breaker.receive(
                        rogue.send(Frames.of(Frames.MULTICAST, rogue.address(), Packets.sv(2, false, "MU")))))
                .hasSize(1);
        assertThat(breaker.receive(
                        rogue.send(Frames.of(Frames.MULTICAST + 1, rogue.address(), Packets.sv(1, false, "MU")))))
                .isEmpty();
        assertThat(rogue.fromDevice(twoAsdus(rogue))).isEqualTo(Drop.FOREIGN_STREAM);
        assertThat(alarms(rogue)).containsExactly(imitated("MU@0x0001"));
    }

    @ParameterizedTest
    @EnumSource(names = {"MONITOR", "PERMISSIVE"})
    void earlierStageSparesAnImitationAndRaisesTheAlarm(Stage stage) {
        learn(relay, EtherType.GOOSE, TRIP);
        rig.change(directory -> directory
                .with(rogue.binding().withRole(rogue.binding().role().withStage(stage)))
                .with(breaker.binding().withRole(breaker.binding().role().withStage(Stage.MONITOR))));
        rig.start();
        List<byte[]> sent = rogue.send(goose(rogue, 1, TRIP));

        assertThat(breaker.receive(sent)).containsExactly(goose(rogue, 1, TRIP));
        assertThat(relay.receive(sent)).isEmpty();
        assertThat(rogue.bridge().outbound().spared().count(Drop.FOREIGN_STREAM))
                .isOne();
        assertThat(List.of(rogue, breaker))
                .allSatisfy(cep -> assertThat(alarms(cep)).containsExactly(imitated(TRIP)));
    }

    @Test
    void twoSendersOfAnUnlearnedStreamAreDeliveredWithAnAlarm() {
        rig.start();
        List<byte[]> genuine = relay.send(goose(relay, 1, TRIP));
        assertThat(breaker.receive(genuine)).hasSize(1);
        assertThat(alarms(breaker)).isEmpty();

        List<byte[]> second = rogue.send(goose(rogue, 7, TRIP));
        assertThat(List.of(breaker, relay)).allSatisfy(cep -> {
            assertThat(cep.receive(second)).hasSize(1);
            assertThat(alarms(cep))
                    .containsExactly(new Alarm(Alarm.Kind.STREAM_CONTESTED, "relay and rogue each send " + TRIP));
        });
        assertThat(watch(relay).claims()).singleElement().matches(Health.Claim::contested);
    }

    @Test
    void everyNameIsClaimedUnlessSimulatedAndIsAnAlarmUntilLearned() {
        rig.start();
        relay.send(Frames.of(Frames.MULTICAST, relay.address(), Packets.goose(1, true, "simulated")));
        relay.send(goose(relay, 1, ""));
        relay.send(twoAsdus(relay));

        assertThat(watch(relay).claims())
                .map(claim -> claim.publication().name().toString())
                .containsExactlyInAnyOrder("XX@0x0001", "MU@0x0001");
        assertThat(alarms(relay)).isEmpty();
        rig.skipNanos(16_000_000_000L);
        rig.tell(relay, learn(relay, EtherType.SV, "MU"));
        assertThat(alarms(relay))
                .containsExactly(new Alarm(Alarm.Kind.STREAM_UNLEARNED, "the directory has not learned XX@0x0001"));
    }

    @Test
    void frameFromTheBusWithOurDevicesAddressIsNoClaim() {
        rig.change(directory ->
                directory.with(relay.binding().withRole(relay.binding().role().withStage(Stage.MONITOR))));
        rig.start();

        assertThat(relay.receive(List.of(goose(relay, 1, TRIP)))).hasSize(1);
        assertThat(watch(relay).claims()).isEmpty();
        relay.send(goose(relay, 1, TRIP));
        assertThat(watch(relay).claims()).hasSize(1);
    }

    @Test
    void ruleForATestSetLetsItsFramesThroughButNoSecondName() {
        learn(relay, EtherType.GOOSE, TRIP);
        rig.start();
        Rules exception = Rules.of(List.of(new Rule(
                "test set",
                Rule.BOTH_SIDES,
                Action.BYPASS,
                new Match.Mac(Match.End.SOURCE, new MacAddress(rogue.address()), Match.Mac.EXACT))));
        List.of(rogue, breaker).forEach(cep -> cep.bridge().snapshots().setRules(exception));
        byte[] simulated = Frames.of(Frames.MULTICAST, rogue.address(), Packets.goose(1, true, TRIP));

        assertThat(breaker.receive(rogue.send(simulated))).containsExactly(simulated);
        assertThat(relay.receive(rogue.send(simulated))).isEmpty();
        assertThat(List.of(rogue, breaker))
                .allSatisfy(cep -> assertThat(alarms(cep)).isEmpty());
        assertThat(breaker.fromBus(imitations().getLast())).isEqualTo(Drop.FOREIGN_STREAM);
    }

    private List<byte[]> imitations() {
        String name = "800f" + HexFormat.of().formatHex(TRIP.getBytes(StandardCharsets.US_ASCII));
        return List.of(
                goose(rogue, 1, TRIP),
                goose(rogue, 7, TRIP),
                goose(rogue, 7, TRIP + "\0"),
                Frames.of(Frames.MULTICAST + 6, rogue.address(), Packets.goose(1, true, TRIP)),
                Frames.of(breaker.address(), rogue.address(), Packets.goose(1, false, TRIP)),
                Frames.of(Frames.MULTICAST, rogue.address(), "88b8 0007 001d 0000 0000 6180" + name + "0000"),
                Frames.of(Frames.MULTICAST, rogue.address(), "88b8 0007 001e 0000 0000 6114 800158" + name));
    }

    private static byte[] twoAsdus(Cep from) {
        return Frames.of(
                Frames.MULTICAST,
                from.address(),
                "88ba 0001 001b 0000 0000 6011 800102 a20c 3004 80025858 3004 80024d55");
    }

    private static byte[] goose(Cep from, int appId, String name) {
        return Frames.of(Frames.MULTICAST, from.address(), Packets.goose(appId, false, name));
    }

    private static StreamPolicy policy(int appId, String reference, Cep publisher, Stage stage) {
        return new StreamPolicy(
                "stream " + appId,
                new StreamAddress(EtherType.GOOSE, new MacAddress(Frames.MULTICAST), appId),
                reference,
                publisher.binding().name(),
                List.of("breaker"),
                stage,
                false,
                "");
    }

    private SignedDirectory learn(Cep cep, int etherType, String name) {
        var seen = new Publication(
                new StreamAddress(etherType, new MacAddress(Frames.MULTICAST), 1),
                Bytes.of(name.getBytes(StandardCharsets.US_ASCII)),
                new MacAddress(cep.address()));
        return rig.change(directory -> directory.withLearned(
                List.of(new LearnedStream(seen, cep.binding().name()))));
    }

    private static Alarm imitated(String stream) {
        return new Alarm(
                Alarm.Kind.STREAM_IMITATED, "rogue (02:00:00:00:00:02) sends " + stream + ", which belongs to relay");
    }

    private List<Alarm> alarms(Cep cep) {
        return watch(cep).alarms();
    }

    private PublisherWatch.Observation watch(Cep cep) {
        return new PublisherWatch(
                        cep.bridge().outbound().meters(), cep.bridge().inbound().meters())
                .observe(cep.bridge().snapshots().table(), rig.now());
    }
}
