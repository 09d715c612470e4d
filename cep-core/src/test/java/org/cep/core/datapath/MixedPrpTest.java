package org.cep.core.datapath;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.cep.core.datapath.PrpStation.Device;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Lan;
import org.cep.core.directory.Revocation;
import org.cep.core.directory.Role;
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
import org.cep.core.wire.BigEndian;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A doubly attached relay and a meter behind a RedBox get each other's frames once, whichever LAN works. */
class MixedPrpTest {
    private static final int RELAY_APPID = 1;
    private static final int METER_APPID = 2;

    private final PrpStation station = new PrpStation();
    private final Rig rig = station.rig;
    private Device relay;
    private Device meter;
    private int serial;

    @ParameterizedTest
    @CsvSource({
        "MONITOR, HMAC-SHA256",
        "PERMISSIVE, HMAC-SHA256",
        "PERMISSIVE, AES-256-GCM",
        "ENFORCE, HMAC-SHA256",
        "ENFORCE, ChaCha20-Poly1305",
        "ENFORCE, ML-DSA-44"
    })
    void everyKindOfFrameArrivesOnceWhileEitherLanFailsAndReturns(Stage stage, String algorithm) {
        build(stage);
        station.ceps().forEach(cep -> cep.choices().algorithms(algorithm));
        station.start();
        assertThat(station.ceps()).allMatch(cep -> cep.status().keyed());
        assertThat(relay.on(Lan.A).status().peers()).hasSize(1);
        exchange();
        for (Lan lan : List.of(Lan.A, Lan.B)) {
            station.fail(lan);
            exchange();
            rig.passMillis(5000);
            exchange();
            station.mend(lan);
            exchange();
            rig.passMillis(5000);
        }
        for (Cep cep : station.ceps()) {
            assertThat(Arrays.stream(Drop.values()).filter(drop -> !drop.isRoutine() && cep.count(drop) > 0))
                    .as(cep.binding().name())
                    .isSubsetOf(stage == Stage.PERMISSIVE ? List.of(Drop.UNPROTECTED) : List.of());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"A", "B"})
    void stationStartsWithOneLanDead(Lan dead) {
        build(Stage.ENFORCE);
        station.fail(dead);
        station.start();
        exchange();
    }

    @ParameterizedTest
    @EnumSource(names = {"A", "B"})
    void envelopeThatCannotBeOpenedDoesNotShutOutTheOtherLansCopy(Lan lan) {
        build(Stage.ENFORCE);
        station.start();
        relay.on(lan).boot();
        exchange();
        assertThat(meter.on(Lan.BOTH).receive(relay.on(lan).send(goose(relay, RELAY_APPID))))
                .isEmpty();
        rig.passMillis(1500);

        rig.wires().cut(relay.on(lan).control());
        change(directory -> directory.with(Revocation.of(relay.on(lan).binding())));
        for (int i = 0; i < 6; i++) {
            exchange();
            rig.passMillis(500);
        }
    }

    @Test
    void partnerFollowsTheNewGenerationsThatTheOthersRestartBrings() {
        build(Stage.ENFORCE);
        station.ceps().forEach(cep -> cep.choices().algorithms("AES-256-GCM"));
        station.start();
        exchange();
        rig.wires().cut(relay.on(Lan.A).control());
        relay.on(Lan.B).boot();
        rig.passMillis(500);
        assertThat(relay.on(Lan.B).status().keyed()).isTrue();
        station.fail(Lan.B);
        exchange();
    }

    @ParameterizedTest
    @EnumSource(names = {"A", "B"})
    void lansAreCommissionedOneAfterTheOther(Lan first) {
        relay = station.doublyAttached("relay", Stage.MONITOR, first);
        meter = station.behindRedBox("meter", Stage.MONITOR);
        listStreams();
        station.start();
        stage(Stage.PERMISSIVE, relay.on(first));
        stage(Stage.PERMISSIVE, meter.on(Lan.BOTH));

        Cep second = relay.enrol(first == Lan.A ? Lan.B : Lan.A, Stage.MONITOR);
        station.start();
        stage(Stage.MONITOR, second);
        stage(Stage.PERMISSIVE, second);
        for (Stage stage : List.of(Stage.ENFORCE, Stage.PERMISSIVE, Stage.MONITOR)) {
            station.ceps().forEach(cep -> stage(stage, cep));
        }
    }

    @Test
    void subscriberWithNoCepStillDiscardsDuplicates() {
        build(Stage.PERMISSIVE);
        Device listener = station.doublyAttached("listener", Stage.MONITOR);
        station.start();
        relay.send(goose(relay, RELAY_APPID));
        meter.send(goose(meter, METER_APPID));
        assertThat(listener.take()).hasSize(2);
    }

    @Test
    void trailersChangedOnOneLanNeitherRepeatNorSuppressASealedFrame() {
        build(Stage.ENFORCE);
        station.start();
        for (int offset : new int[] {1, 1000}) {
            station.onLanA = frame -> Frames.withPrpTrailer(frame, serial + offset, 0xA);
            byte[] trip = goose(relay, RELAY_APPID);
            relay.send(trip);
            assertThat(meter.take())
                    .singleElement()
                    .satisfies(got -> assertThat(got).startsWith(trip));
        }
    }

    @Test
    void otherCepsCannotSpeakForEitherPartner() {
        build(Stage.ENFORCE);
        Device other = station.doublyAttached("other", Stage.ENFORCE, Lan.A, Lan.B);
        rig.change(directory -> directory.withStreams(List.of()));
        station.start();
        byte[] imitation = other.on(Lan.B).seal(goose(other, RELAY_APPID));
        listStreams();
        change(UnaryOperator.identity());
        Cep cep = meter.on(Lan.BOTH);
        assertThat(cep.receive(List.of(Frames.withAddresses(imitation, Frames.MULTICAST, relay.address))))
                .isEmpty();
        assertThat(cep.fromBus(imitation)).isEqualTo(Drop.FOREIGN_STREAM);
    }

    @Test
    void cepOnOneLanAdmitsSharedTagsFromOneThatHasTooManyPeersOnBoth() {
        build(Stage.ENFORCE);
        station.start();
        IntStream.range(0, 16)
                .forEach(n -> List.of(Lan.A, Lan.B)
                        .forEach(lan -> rig.enrol(
                                "idle" + n + lan,
                                "ML-DSA-44",
                                new Role(
                                        List.of(new MacAddress(0x0200_0000_0200L + n)),
                                        List.of("idle" + n),
                                        Stage.ENFORCE,
                                        lan))));
        change(UnaryOperator.identity());
        rig.passMillis(300);
        station.ceps().forEach(Cep::boot);
        rig.passMillis(300);
        exchange();
        assertThat(meter.on(Lan.BOTH).bridge().outbound().sharedTagFrames()).isPositive();
        assertThat(relay.on(Lan.A).bridge().outbound().sharedTagFrames()).isZero();
    }

    @Test
    void deviceHasOneCepOnEachLanAndACepOnePartner() {
        build(Stage.ENFORCE);
        Role onB = relay.on(Lan.B).binding().role();
        for (Lan lan : Lan.values()) {
            assertThatThrownBy(() -> rig.enrol("third", "ML-DSA-44", onB.withLan(lan)))
                    .hasMessageContaining("is tied to both");
        }
        Device other = station.doublyAttached("other", Stage.ENFORCE, Lan.A);
        Role both = onB.withDevices(List.of(new MacAddress(other.address)));
        assertThatThrownBy(() -> rig.directory().with(relay.on(Lan.B).binding().withRole(both)))
                .hasMessageContaining("only one partner");
    }

    private void build(Stage stage) {
        relay = station.doublyAttached("relay", stage, Lan.A, Lan.B);
        meter = station.behindRedBox("meter", stage);
        listStreams();
    }

    private void listStreams() {
        rig.change(directory -> directory.withStreams(
                List.of(stream(RELAY_APPID, "relay", "meter"), stream(METER_APPID, "meter", "relay"))));
    }

    private static StreamPolicy stream(int appId, String publisher, String subscriber) {
        var address = new StreamAddress(EtherType.GOOSE, new MacAddress(Frames.MULTICAST), appId);
        return new StreamPolicy(publisher, address, "", publisher, List.of(subscriber), Stage.ENFORCE, false, "");
    }

    private void change(UnaryOperator<Directory> change) {
        rig.tell(meter.on(Lan.BOTH), rig.change(change));
    }

    /** Trips flow all through the change. */
    private void stage(Stage stage, Cep cep) {
        change(directory ->
                directory.with(cep.binding().withRole(cep.binding().role().withStage(stage))));
        for (int millis : new int[] {0, 20, 100, 1000, 1500}) {
            rig.passMillis(millis);
            inEitherOrder(() -> {
                arrivesOnce(relay, meter, goose(relay, RELAY_APPID));
                arrivesOnce(meter, relay, goose(meter, METER_APPID));
                arrivesOnce(relay, meter, Frames.of(meter.address, relay.address, "0800", 100));
            });
        }
    }

    private void exchange() {
        inEitherOrder(() -> {
            exchange(relay, meter, RELAY_APPID);
            exchange(meter, relay, METER_APPID);
        });
    }

    private void exchange(Device from, Device to, int appId) {
        arrivesOnce(from, to, goose(from, appId));
        arrivesOnce(from, to, Frames.withoutTag(goose(from, appId)));
        for (int length : new int[] {120, 1514}) {
            byte[] unlisted = Frames.of(Frames.MULTICAST, from.address, "88ba4000", length);
            BigEndian.put16(unlisted, 16, length - 14);
            arrivesOnce(from, to, unlisted);
            arrivesOnce(from, to, Frames.of(to.address, from.address, "0800", length));
        }
    }

    private void inEitherOrder(Runnable frames) {
        for (int i = 0; i < 2; i++) {
            station.order = station.order.reversed();
            frames.run();
        }
    }

    /** A device ignores envelopes that reach it, and whatever follows a frame's content. */
    private static void arrivesOnce(Device from, Device to, byte[] frame) {
        from.send(frame);
        assertThat(to.take())
                .filteredOn(got -> Packets.view(got).etherType() != EtherType.ENVELOPE)
                .singleElement()
                .satisfies(got -> assertThat(got).startsWith(frame));
    }

    private byte[] goose(Device from, int appId) {
        byte[] frame = Frames.of(
                Frames.MULTICAST, from.address, Frames.PRIORITY_4 + Packets.goose(appId, false, "trip" + appId));
        frame[frame.length - 1] = (byte) ++serial;
        return frame;
    }
}
