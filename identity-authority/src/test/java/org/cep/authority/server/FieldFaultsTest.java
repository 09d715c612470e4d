package org.cep.authority.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.cep.core.alarm.Alarm;
import org.cep.core.control.Message;
import org.cep.core.keying.Keying;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.Rig;
import org.cep.core.wire.Endpoint;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A station that is put together wrongly. {@link Station#run} fails if a trip is lost. */
class FieldFaultsTest {
    private static final Endpoint ELSEWHERE = Endpoint.parse("192.0.2.77:61851");

    private final Station station = new Station();
    private final Rig rig = station.rig;
    private final Cep relay = station.relay;
    private final Cep breaker = station.breaker;

    @BeforeEach
    void start() {
        station.start();
    }

    @AfterEach
    void close() {
        station.close();
    }

    @Test
    void clonedCardIsNamedEverywhereAndTheFirstCepKeepsItsPlace() {
        long serial = station.directory().serial();
        Cep clone = rig.bootCopy(relay, ELSEWHERE);
        station.run(7000);
        int grants = rig.wires().sent(Message.Grant.class).size();
        int requests = rig.wires().sent(Message.Request.class).size();

        station.run(10_000);

        assertThat(station.directory().serial()).isEqualTo(serial);
        assertThat(station.directory().byName("relay").orElseThrow().control()).isEqualTo(relay.control());
        assertThat(rig.wires().sent(Message.Grant.class)).hasSize(grants);
        assertThat(rig.wires().sent(Message.Request.class).size() - requests)
                .as("one to each peer every 2 s")
                .isLessThanOrEqualTo(12);
        String cloned = "cep-cloned: two CEPs run as relay, as from a cloned SD card";
        assertThat(alarms(relay))
                .containsExactly(cloned + ": this one is served, and the one at " + ELSEWHERE + " is refused");
        assertThat(alarms(clone)).containsExactly(cloned + ": this one is refused");
        assertThat(alarms(breaker)).containsExactly(cloned);
        assertThat(relay.status().keyed()).isTrue();
        assertThat(clone.status().keyed()).isFalse();

        rig.switchOff(clone);
        station.run(19_000);
        station.assertCalm();
    }

    @Test
    void withNoAuthorityThePeersKeepTheCepAtTheDirectorysAddressEvenIfItStartsSecond() {
        rig.wires().kill(Rig.AUTHORITY);
        rig.wires().kill(relay.control());
        rig.wires().cut(relay.control());
        Cep clone = rig.bootCopy(relay, ELSEWHERE);
        rig.passMillis(2000);
        rig.wires().mend(relay.control());
        relay.boot();
        rig.passMillis(10_000);
        int grants = rig.wires().sent(Message.Grant.class).size();

        station.run(6000);

        assertThat(rig.wires().sent(Message.Grant.class)).hasSize(grants);
        assertThat(List.of(clone, breaker)).allMatch(cep -> cep.alarms().contains(Alarm.Kind.CEP_CLONED));
    }

    @Test
    void clonesThatShareAnAddressAndBreakEachOthersConnectionsAreNamed() {
        Keying first = relay.keying();
        Cep clone = rig.bootCopy(relay, relay.control());
        rig.passMillis(2000);
        rig.wires().listen(relay.control(), first);
        rig.passMillis(15_000);

        assertThat(List.of(relay, clone, breaker)).allMatch(cep -> cep.alarms().contains(Alarm.Kind.CEP_CLONED));
    }

    @Test
    void restartWhoseClosingWasLostIsKeyedAtOnce() {
        rig.wires().cut(relay.control());
        relay.boot();
        rig.wires().mend(relay.control());
        rig.passMillis(200);

        assertThat(relay.status().peers()).allMatch(peer -> peer.sending() && peer.receiving());
        station.run(6000);
        station.assertCalm();
    }

    @Test
    void restartsInARowAreNoClone() {
        for (int i = 0; i < 4; i++) {
            relay.boot();
            rig.passMillis(300);
            assertThat(relay.status().keyed()).isTrue();
        }
        station.run(1000);
        station.assertCalm();
    }

    @Test
    void partitionInOneDirectionIsNamedAtBothEndsAndCostsNoFrame() {
        rig.wires().blockCalls(relay.control(), breaker.control());
        rig.wires().kill(breaker.control());
        rig.wires().listen(breaker.control(), breaker.keying());
        station.run(19_000);

        assertThat(alarms(relay))
                .singleElement()
                .asString()
                .startsWith("peer-unreachable: breaker at ")
                .endsWith("the fault is in one direction");
        assertThat(alarms(breaker))
                .containsExactly(
                        "peer-one-way: relay answers, but does not get through to this CEP at " + breaker.control());

        rig.wires().allowCalls();
        station.run(6000);
        station.assertCalm();
    }

    @Test
    void envelopesFitTheSmallestMtuOnTheBusButNoPeerPushesThemBelowEthernets() {
        byte[] full = Frames.unicast(relay, breaker, 1500);
        station.ceps.forEach(cep -> cep.bridge().snapshots().setBusPort(9000, -1));
        station.run(1200);
        assertThat(relay.send(full)).hasSize(1);

        for (int mtu : new int[] {1500, 600}) {
            breaker.bridge().snapshots().setBusPort(mtu, -1);
            station.run(1200);
            List<byte[]> pieces = relay.send(full);
            assertThat(pieces).hasSize(2).allMatch(piece -> piece.length <= 1514);
            assertThat(breaker.receive(pieces)).containsExactly(full);
            assertThat(alarms(relay))
                    .containsExactly(
                            "mtu-mismatch: the bus port of breaker has an MTU of " + mtu + ", and this CEP's has 9000");
        }
    }

    private static List<String> alarms(Cep cep) {
        return cep.status().alarms().stream()
                .map(alarm -> alarm.kind().label() + ": " + alarm.detail())
                .toList();
    }
}
