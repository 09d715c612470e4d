package org.cep.core.meter;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.cep.core.alarm.Alarm;
import org.cep.core.alarm.Attack;
import org.cep.core.control.Journal;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamAddress;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.envelope.Drop;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.MacAddress;
import org.cep.core.frame.Packets;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.Rig;
import org.cep.core.table.ForwardingTable;
import org.cep.core.table.Lookup;
import org.cep.core.wire.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AttackWatchTest {
    private static final String TRIP = "Q1/LLN0$GO$Trip";
    private static final long STRANGER = 0x0200_0000_0066L;

    private final Rig rig = new Rig();
    private final Cep relay = rig.enrol("relay");
    private final Cep rogue = rig.enrol("rogue");
    private final Cep breaker = rig.enrol("breaker");
    private StreamWatch streams;
    private AttackWatch watch;

    @Test
    void plainCopiesNameTheStreamTheSourceTheCountAndTheTimes() {
        start();
        long first = rig.now();
        for (int i = 0; i < 100; i++) {
            breaker.fromBus(trip(STRANGER));
            rig.passMillis(10);
            alarms();
        }

        assertThat(alarms()).singleElement().satisfies(alarm -> {
            assertThat(alarm.subject()).isEqualTo(TRIP);
            assertThat(alarm.attack())
                    .contains(new Attack(
                            List.of("02:00:00:00:00:66"), List.of("unprotected"), 100, 0, first, first + 990_000_000));
        });
        assertThat(watch.samples()).extracting(Journal.Sample::frame).containsExactly(Bytes.of(trip(STRANGER)));
        rig.skipNanos(60_000_000_000L);
        assertThat(alarms()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"HMAC-SHA256", "AES-256-GCM"})
    void everyWayOfClaimingTheStreamAddsToOneAlarm(String algorithm) {
        relay.choices().algorithms(algorithm);
        start();
        byte[] delivered = relay.seal(trip(relay.address()));
        breaker.fromBus(delivered);
        breaker.fromBus(delivered);
        byte[] altered = relay.seal(trip(relay.address()));
        altered[altered.length - 1] ^= 1;
        breaker.fromBus(altered);
        breaker.fromBus(Frames.withAddresses(delivered, Frames.MULTICAST, STRANGER));
        byte[] held = relay.seal(trip(relay.address()));
        rig.passMillis(3000);
        breaker.fromBus(held);

        assertThat(attack().reasons()).containsExactlyInAnyOrder("replay", "bad-tag", "unknown-source", "stale");
        assertThat(attack().frames()).isEqualTo(4);
        Journal.Sample stale = watch.samples().stream()
                .filter(sample -> sample.reason().equals("stale"))
                .findFirst()
                .orElseThrow();
        assertThat(stale.frame().length() < stale.length())
                .as("what was encrypted stays in the CEP")
                .isEqualTo(algorithm.contains("GCM"));
    }

    @Test
    void frameUnderARetiredKeyIsAnAttackOnceALaterOneOpens() {
        start();
        byte[] old = relay.seal(trip(relay.address()));
        relay.boot();
        flow(10);

        assertThat(breaker.fromBus(old)).isEqualTo(Drop.NO_KEY);
        flow(1);

        assertThat(attack().reasons()).containsExactly("no-key");
    }

    @Test
    void framesOfAPeerThatOutranTheDirectoryAreNoAttack() {
        start();
        byte[] early = relay.seal(trip(relay.address()));
        Lookup lookup = new Lookup().of(breaker.bridge().snapshots().table(), early, early.length);

        breaker.bridge()
                .inbound()
                .samples()
                .recordFromKernel(lookup, Drop.UNKNOWN_SOURCE, null, 24, rig.now(), rig.now());

        assertThat(alarms()).isEmpty();
    }

    @Test
    void attackThatOnlyTheKernelPathSawIsRaisedWhenTheProcessIsBack() {
        start();
        long first = rig.now();
        long last = first + 5_000_000_000L;
        byte[] forged = trip(STRANGER);
        Lookup lookup = new Lookup().of(breaker.bridge().snapshots().table(), forged, forged.length);
        rig.skipNanos(600_000_000_000L);

        breaker.bridge().inbound().samples().recordFromKernel(lookup, Drop.UNPROTECTED, null, 100, first, last);

        Attack expected = new Attack(List.of("02:00:00:00:00:66"), List.of("unprotected"), 100, 0, first, last);
        assertThat(attack()).isEqualTo(expected);
        assertThat(watch.samples()).hasSize(1);
        rig.skipNanos(59_000_000_000L);
        assertThat(attack()).isEqualTo(expected);
        rig.skipNanos(1_000_000_000L);
        assertThat(alarms()).isEmpty();
    }

    @Test
    void restartsAtEitherEndAreNoAttack() {
        start();
        relay.boot();
        assertThat(breaker.fromBus(relay.seal(trip(relay.address())))).isEqualTo(Drop.NO_KEY);
        assertThat(alarms()).isEmpty();
        flow(3);
        assertThat(alarms()).isEmpty();

        breaker.boot();
        watchBreaker();
        byte[] early = relay.seal(trip(relay.address()));
        assertThat(breaker.fromBus(early)).isEqualTo(Drop.NO_KEY);
        assertThat(alarms()).isEmpty();
        rig.passMillis(500);
        breaker.fromBus(early);
        flow(3);
        assertThat(alarms()).isEmpty();
    }

    @Test
    void foreignFrameIsAnAttackAtTheCepOfItsSenderToo() {
        list(Stage.ENFORCE, "breaker");
        start();
        assertThat(rogue.fromDevice(trip(rogue.address()))).isEqualTo(Drop.FOREIGN_STREAM);

        assertThat(new AttackWatch(
                                rogue.bridge().outbound().samples(),
                                rogue.bridge().inbound().samples())
                        .observe(rogue.bridge().snapshots().table(), List.of(), rig.now()))
                .extracting(Alarm::subject)
                .containsExactly("Trip");
    }

    @Test
    void beforeEnforceOnlyAStrangersPlainFramesAreAnAttackAndTheyAreDelivered() {
        list(Stage.MONITOR, "breaker");
        start();
        assertThat(alarms()).isEmpty();

        assertThat(breaker.receive(List.of(trip(STRANGER)))).hasSize(1);

        assertThat(attack().delivered()).isOne();
    }

    @Test
    void publisherThatHasNoCepYetIsNoAttacker() {
        list(Stage.MONITOR, "breaker");
        StreamPolicy trip = rig.directory().streams().getFirst();
        rig.change(directory -> directory.withStreams(List.of(
                new StreamPolicy("Trip", trip.address(), TRIP, "bare", trip.subscribers(), Stage.MONITOR, false, ""))));
        rig.start();
        watchBreaker();

        assertThat(breaker.receive(List.of(trip(STRANGER)))).hasSize(1);
        assertThat(alarms()).isEmpty();
    }

    @Test
    void othersStreamsAndMadeUpNamesRaiseNothing() {
        list(Stage.ENFORCE, "rogue");
        rig.start();
        watchBreaker();
        breaker.receive(relay.send(trip(relay.address())));
        breaker.fromBus(trip(STRANGER));
        breaker.fromBus(Frames.of(Frames.MULTICAST + 1, STRANGER, Packets.goose(9, false, "made up")));

        assertThat(alarms()).isEmpty();
    }

    @Test
    void noiseThatFillsTheSamplesDoesNotHideAnAttack() {
        start();
        for (int i = 0; i < FrameSamples.MAX_PER_REASON; i++) {
            breaker.fromBus(Frames.of(Frames.MULTICAST + 1, STRANGER + i, "0800", 60));
        }
        alarms();
        rig.passMillis(50);
        breaker.fromBus(trip(STRANGER));

        assertThat(attack().sources()).containsExactly("02:00:00:00:00:66");
        assertThat(attack().frames()).isOne();
    }

    @Test
    void floodFromManyAddressesIsOneBoundedAlarm() {
        start();
        for (int i = 0; i < 1000; i++) {
            breaker.fromBus(trip(STRANGER + i));
        }

        assertThat(attack().sources()).hasSize(Attack.MAX_LISTED);
        assertThat(watch.samples()).hasSize(16);
    }

    private void list(Stage stage, String subscriber) {
        StreamAddress address = new StreamAddress(EtherType.GOOSE, new MacAddress(Frames.MULTICAST), 1);
        rig.change(directory -> directory.withStreams(
                List.of(new StreamPolicy("Trip", address, TRIP, "relay", List.of(subscriber), stage, false, ""))));
    }

    private void start() {
        rig.start();
        watchBreaker();
        flow(3);
    }

    private void watchBreaker() {
        streams = new StreamWatch(breaker.bridge().inbound().meters(), false);
        watch = new AttackWatch(
                breaker.bridge().outbound().samples(),
                breaker.bridge().inbound().samples());
    }

    private void flow(int seconds) {
        for (int i = 0; i < seconds; i++) {
            rig.passMillis(1000);
            assertThat(breaker.receive(relay.send(trip(relay.address())))).hasSize(1);
            alarms();
        }
    }

    private Attack attack() {
        List<Alarm> alarms = alarms();
        assertThat(alarms).hasSize(1);
        return alarms.getFirst().attack().orElseThrow();
    }

    private List<Alarm> alarms() {
        ForwardingTable table = breaker.bridge().snapshots().table();
        return watch.observe(table, streams.observe(table, false, rig.now()), rig.now());
    }

    private static byte[] trip(long source) {
        return Frames.of(Frames.MULTICAST, source, Packets.goose(1, false, TRIP));
    }
}
