package org.cep.core.meter;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.cep.core.bypass.Action;
import org.cep.core.bypass.Field;
import org.cep.core.bypass.Match;
import org.cep.core.bypass.Rule;
import org.cep.core.bypass.Rules;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamAddress;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Passed;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.MacAddress;
import org.cep.core.frame.Packets;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.Rig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StreamWatchTest {
    private static final long MILLI = 1_000_000;
    private static final long HOUR_MILLIS = 3_600_000;
    private static final String TRIP = "IED/LLN0$GO$trip";
    private static final StreamAddress ADDRESS =
            new StreamAddress(EtherType.GOOSE, new MacAddress(Frames.MULTICAST), 1);

    private final Rig rig = new Rig();
    private final Cep publisher = rig.enrol("publisher");
    private final Cep relay = rig.enrol("relay");
    private Meters arrivals = new Meters();
    private StreamWatch watch = new StreamWatch(arrivals, false);

    private void start(String algorithm) {
        publisher.choices().algorithms(algorithm);
        rig.start();
        arrivals = relay.bridge().inbound().meters();
        watch = new StreamWatch(arrivals, false);
        relay.plug((_, _) -> true, (_, _) -> true);
    }

    @ParameterizedTest
    @ValueSource(strings = {"HMAC-SHA256", "AES-256-GCM", "ML-DSA-44"})
    void deliveredStreamShowsItsNameAndRate(String algorithm) {
        start(algorithm);
        publish(goose(1000), 12, 250);

        Flow flow = only();
        assertThat(flow.name()).isEqualTo(TRIP);
        assertThat(flow.frames()).isEqualTo(12);
        assertThat(flow.framesPerSecond()).isBetween(3.5, 4.5);
        assertThat(flow.state()).isEqualTo(Flow.State.FLOWING);
        assertThat(flow.sealed()).isTrue();
    }

    @Test
    void sentStreamIsMeteredAndSoIsOneThatCannotLeave() {
        start("AES-256-GCM");
        Meters departures = publisher.bridge().outbound().meters();
        byte[] unbound = Frames.of(Frames.MULTICAST, 0x0200_0000_0099L, Packets.sv(0x4000, false, "MU01"));
        for (byte[] frame : List.of(goose(1000), unbound)) {
            publisher.fromDevice(frame);
        }

        assertThat(new StreamWatch(departures, true)
                        .observe(publisher.bridge().snapshots().table(), false, rig.now()))
                .map(flow -> flow.name() + " " + flow.state() + " "
                        + flow.stoppedBy().map(Flow.LastDrop::reason))
                .containsExactlyInAnyOrder(TRIP + " flowing Optional.empty", "MU01 unseen Optional[UNBOUND_SOURCE]");
    }

    @ParameterizedTest
    @CsvSource({
        // timeAllowedToLive, heartbeat, and the longest silence that is no loss, all in ms
        "2000, 1000, 4000",
        "65000, 60000, 180000",
        "12, 5000, 15000",
        "0, 1000, 120000"
    })
    void gooseIsLostOnlyWellAfterItsPromiseAndItsRhythm(int lifetime, long heartbeat, long limit) {
        start("HMAC-SHA256");
        publish(goose(lifetime), 4, heartbeat);
        rig.skipNanos(limit * MILLI);
        assertThat(only().lost()).isFalse();
        rig.skipNanos(MILLI);
        assertThat(only().lost()).isTrue();
        assertThat(only().framesPerSecond()).isZero();
    }

    @Test
    void repeatsThatSlowDownAfterATripRaiseNothing() {
        start("HMAC-SHA256");
        for (int pause = 4; pause <= 16_384; pause *= 2) {
            publish(goose(2 * pause), 1, 0);
            rig.skipNanos(pause * MILLI);
            assertThat(only().state()).isEqualTo(Flow.State.FLOWING);
        }
    }

    @Test
    void samplesAreLostWithinASecondEvenAfterAnEarlierOutage() {
        start("HMAC-SHA256");
        byte[] sample = Frames.of(Frames.MULTICAST, publisher.address(), Packets.sv(0x4000, false, "MU01"));
        for (int outage = 0; outage < 2; outage++) {
            publish(sample, 300, 10);
            assertThat(only().lost()).isFalse();
            rig.skipNanos(1001 * MILLI);
            assertThat(only().lost()).isTrue();
            rig.skipNanos(HOUR_MILLIS * MILLI);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"HMAC-SHA256", "AES-256-GCM"})
    void lossNamesTheDropThatCausedItThoughForgersFloodTheMeters(String algorithm) {
        start(algorithm);
        arrive(goose(1000));
        for (int i = 0; i < 5000; i++) {
            arrive(Frames.of(Frames.MULTICAST + 1 + i, publisher.address(), Packets.goose(i, false, "forged" + i)));
            arrive(Frames.of(Frames.MULTICAST + 1 + i, publisher.address(), "88b5", 80));
        }
        publish(goose(1000), 4, 1000);
        rig.skipNanos(9000 * MILLI);
        byte[] envelope = publisher.seal(goose(1000));
        arrive(Frames.flipped(envelope, 8 * envelope.length - 1));

        List<Flow> flows = observe(false);
        assertThat(flows).hasSizeLessThanOrEqualTo(Meters.MAX_UNPROVEN + 1);
        assertThat(flows).filteredOn(Flow::lost).singleElement().satisfies(flow -> {
            assertThat(flow.name()).isEqualTo(TRIP);
            assertThat(flow.stoppedBy().map(Flow.LastDrop::reason)).contains(Drop.BAD_TAG);
        });
        rig.skipNanos(HOUR_MILLIS * MILLI);
        assertThat(only().name()).isEqualTo(TRIP);
    }

    @Test
    void forgedFramesThatARuleLetsInTakeNoRoomFromSealedStreams() {
        start("HMAC-SHA256");
        relay.bridge()
                .snapshots()
                .setRules(Rules.of(List.of(
                        new Rule("open", Rule.BOTH_SIDES, Action.BYPASS, Match.is(Field.ETHERTYPE, EtherType.GOOSE)))));
        for (int i = 0; i < 5000; i++) {
            arrive(Frames.of(Frames.MULTICAST, 0x0200_0000_0099L, Packets.goose(2, false, "forged" + i)));
        }
        publish(goose(1000), 1, 0);

        assertThat(observe(false))
                .filteredOn(Flow::sealed)
                .extracting(Flow::name)
                .containsExactly(TRIP);
        assertThat(arrivals.unmetered()).isEqualTo(5000 - Meters.MAX_UNPROVEN);
    }

    @Test
    void briefStreamIsNotMissedAndALostOneIsForgottenAfterADayOrOnRequest() {
        start("HMAC-SHA256");
        publish(goose(12), 10, 4);
        rig.skipNanos(10_000 * MILLI);
        assertThat(only().lost()).isFalse();

        publish(goose(2000), 4, 1000);
        rig.skipNanos(23 * HOUR_MILLIS * MILLI);
        assertThat(only().lost()).isTrue();
        rig.skipNanos(2 * HOUR_MILLIS * MILLI);
        assertThat(observe(false)).isEmpty();

        publish(goose(2000), 4, 1000);
        assertThat(observe(true)).hasSize(1);
        rig.skipNanos(10_000 * MILLI);
        assertThat(observe(true)).isEmpty();
    }

    @Test
    void policysStreamShowsBeforeItsFirstFrameAndIsNeverForgotten() {
        start("AES-256-GCM");
        subscribe("relay");
        assertThat(only())
                .extracting(Flow::name, Flow::state, Flow::lost)
                .containsExactly("trip", Flow.State.UNSEEN, false);
        arrive(Frames.withAddresses(publisher.seal(goose(1000)), Frames.MULTICAST, 0x0200_0000_0099L));
        rig.skipNanos(121_000 * MILLI);
        assertThat(only().lost()).isTrue();

        publish(goose(1000), 1, 0);
        assertThat(only().lost()).isFalse();
        rig.skipNanos(100 * HOUR_MILLIS * MILLI);
        assertThat(only().lost()).isTrue();
    }

    @Test
    void changeOfPolicyIsNoLoss() {
        start("HMAC-SHA256");
        publish(goose(1000), 4, 1000);
        subscribe("relay");
        publish(goose(1000), 10, 1000);
        assertThat(only()).extracting(Flow::name, Flow::lost).containsExactly("trip", false);

        subscribe("another");
        publish(goose(1000), 10, 1000);
        assertThat(only()).extracting(Flow::state, Flow::lost).containsExactly(Flow.State.SILENT, false);
    }

    @Test
    void testSetsCopyDoesNotHideTheLossOfTheRealStream() {
        start("HMAC-SHA256");
        publish(goose(1000), 4, 1000);
        publish(Frames.of(Frames.MULTICAST, publisher.address(), Packets.goose(1, true, TRIP)), 10, 1000);
        rig.skipNanos(10_000 * MILLI);

        assertThat(observe(false))
                .map(flow -> flow.name() + " " + flow.lost())
                .containsExactlyInAnyOrder(TRIP + " true", TRIP + " (simulated) false");
    }

    @Test
    void frameCutAnywhereIsMeteredWithoutAFault() {
        start("HMAC-SHA256");
        byte[] whole = goose(1000);
        for (int length = 1; length <= whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            arrive(cut);
            publish(cut, 1, 1);
        }
        assertThat(observe(false)).extracting(Flow::name).contains(TRIP, "01:0c:cd:01:00:01");
    }

    @Test
    void meteringAKnownStreamAllocatesNothing() {
        start("HMAC-SHA256");
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        byte[] sent = goose(1000);
        publisher.plug(
                (frame, length) ->
                        relay.bridge().inbound().process(frame, length, rig.now(), rig.now()) == Passed.OPENED,
                (_, _) -> true);
        byte[] refused = goose(1000);
        long before = 0;
        for (int i = -100; i < 10_000; i++) {
            before = i == 0 ? threads.getCurrentThreadAllocatedBytes() : before;
            publisher.fromDevice(sent);
            relay.fromBus(refused);
        }
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(10_000);
        assertThat(only().frames()).isEqualTo(10_100);
    }

    private byte[] goose(int lifetimeMillis) {
        String name = HexFormat.of().formatHex(TRIP.getBytes(StandardCharsets.US_ASCII));
        return Frames.of(
                Frames.MULTICAST,
                publisher.address(),
                "88b8 0001 0021 00000000 6117 8010 %s 8103 %06x".formatted(name, lifetimeMillis));
    }

    private void publish(byte[] frame, int count, long pauseMillis) {
        for (int i = 0; i < count; i++) {
            rig.skipNanos(pauseMillis * MILLI);
            publisher.send(frame).forEach(this::arrive);
            relay.takeDelivered();
        }
    }

    private void arrive(byte[] frame) {
        relay.fromBus(frame);
    }

    private void subscribe(String subscriber) {
        SignedDirectory next = rig.change(directory -> directory.withStreams(List.of(
                new StreamPolicy("trip", ADDRESS, "", "publisher", List.of(subscriber), Stage.ENFORCE, false, ""))));
        rig.tell(publisher, next);
        rig.tell(relay, next);
        rig.passMillis(5000);
    }

    private List<Flow> observe(boolean forget) {
        return watch.observe(relay.bridge().snapshots().table(), forget, rig.now());
    }

    private Flow only() {
        List<Flow> flows = observe(false);
        assertThat(flows).hasSize(1);
        return flows.getFirst();
    }
}
