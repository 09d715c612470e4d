package org.cep.core.keying;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.cep.core.alarm.Alarm;
import org.cep.core.control.Message;
import org.cep.core.directory.Revocation;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamAddress;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Passed;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.MacAddress;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.Rig;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RekeyTest {
    private static final int FRAME_LIMIT = 400;

    private final Rig rig = new Rig(FRAME_LIMIT);
    private final Cep publisher = rig.enrol("publisher");
    private final Cep subscriber = rig.enrol("subscriber");
    private final Cep other = rig.enrol("other");

    @BeforeEach
    void waitLongForFrames() {
        subscriber.choices().maxDelaySeconds(10);
    }

    @Test
    void keysRollOverByAgeWithNoFrameLostAndNoGapInReadiness() {
        publisher.choices().rekeyAfterSeconds(1);
        rig.start();

        assertThat(keysOver(
                        70,
                        () -> assertThat(publisher.status().keyed()
                                        && subscriber.status().keyed())
                                .isTrue()))
                .hasSize(4);
        assertThat(publisher.status().rekeys())
                .as("the group key and two pair keys, three times")
                .isEqualTo(9);
        assertThat(subscriber.status().rekeys()).isZero();
    }

    @Test
    void keysRollOverByCount() {
        publisher.choices().rekeyAfterFrames(10);
        rig.start();

        assertThat(keysOver(35, () -> {})).hasSize(4);
    }

    @Test
    void keyIsReplacedHalfwayToItsUsageLimit() {
        rig.start();

        assertThat(keysOver(FRAME_LIMIT / 2, () -> {})).hasSize(1);
        assertThat(publisher.status().rekeys()).isOne();
    }

    @Test
    void silentSubscriberDelaysTheRekeyAndRaisesAnAlarm() {
        publisher.choices().rekeyAfterSeconds(1);
        rig.start();
        rig.wires().cut(subscriber.control());

        assertThat(keysOver(160, () -> {})).hasSize(1);
        assertThat(publisher.alarms()).contains(Alarm.Kind.REKEY_OVERDUE, Alarm.Kind.PEER_UNREACHABLE);

        rig.wires().mend(subscriber.control());
        assertThat(keysOver(120, () -> {})).hasSizeGreaterThan(1);
        assertThat(publisher.alarms()).containsExactly(Alarm.Kind.AUTHORITY_UNREACHABLE);
    }

    @Test
    void usageLimitForcesTheSwitchDespiteASilentSubscriber() {
        rig.start();
        rig.wires().cut(subscriber.control());
        for (int i = 0; i < FRAME_LIMIT + 10; i++) {
            assertThat(other.fromBus(trip())).isEqualTo(Passed.OPENED);
            rig.passMillis(5);
        }
        assertThat(subscriber.fromBus(trip())).isEqualTo(Drop.NO_KEY);
    }

    @Test
    void keyIsNeverUsedBeyondItsLimitEvenIfTheControlPlaneStalls() {
        rig.start();
        for (int i = 0; i < FRAME_LIMIT; i++) {
            trip();
        }
        assertThat(publisher.fromDevice(Frames.goose(publisher))).isEqualTo(Drop.KEY_EXHAUSTED);
        rig.passMillis(100);
        assertThat(publisher.fromDevice(Frames.goose(publisher))).isEqualTo(Passed.SEALED);
    }

    @Test
    void oldKeyIsErasedASecondAfterItsPublisherSaysSo() {
        rig.start();
        byte[] first = publisher.seal(Frames.goose(publisher, 2, 0));
        byte[] second = publisher.seal(Frames.goose(publisher, 3, 0));

        publisher.choices().algorithms("AES-256-GMAC");
        publisher.reload();
        rig.wires().flush();

        rig.passMillis(900);
        assertThat(subscriber.fromBus(first)).isEqualTo(Passed.OPENED);
        rig.passMillis(300);
        assertThat(subscriber.fromBus(second)).isEqualTo(Drop.NO_KEY);
    }

    @Test
    void grantOfAKeyThatIsHeldLeavesItsWindowAlone() {
        rig.start();
        byte[] delivered = trip();
        byte[] inFlight = trip();
        subscriber.fromBus(delivered);
        int grants = rig.wires().sent(Message.Grant.class).size();
        subscriber.choices().refuse("AES-256-CCM");
        subscriber.reload();
        rig.passMillis(300);

        assertThat(rig.wires().sent(Message.Grant.class)).hasSizeGreaterThan(grants);
        assertThat(subscriber.fromBus(delivered)).isEqualTo(Drop.REPLAY);
        assertThat(subscriber.fromBus(inFlight)).isEqualTo(Passed.OPENED);
    }

    @Test
    void revokedSubscriberLosesAnEncryptingKeyWithinTwoSecondsEvenIfAnotherIsSilent() {
        publisher.choices().algorithms("AES-256-GCM");
        rig.start();
        rig.wires().cut(subscriber.control());
        rig.wires().cut(other.control());
        rig.tell(publisher, rig.change(directory -> directory.with(Revocation.of(subscriber.binding()))));

        assertThat(publisher.fromBus(subscriber.seal(Frames.goose(subscriber)))).isEqualTo(Drop.UNKNOWN_SOURCE);
        assertThat(other.fromBus(trip())).isEqualTo(Passed.OPENED);
        rig.passMillis(2000);
        assertThat(subscriber.fromBus(trip())).isEqualTo(Drop.NO_KEY);
    }

    @Test
    void silentSubscriberHoldsUpOnlyWhatItSubscribesTo() {
        var address = new StreamAddress(EtherType.GOOSE, new MacAddress(Frames.MULTICAST), 1);
        rig.change(directory -> directory.withStreams(List.of(
                new StreamPolicy("trip", address, "", "publisher", List.of("subscriber"), Stage.ENFORCE, false, ""))));
        publisher.choices().rekeyAfterSeconds(1);
        rig.start();
        rig.wires().cut(other.control());

        assertThat(keysOver(
                        40,
                        () -> assertThat(other.fromBus(publisher.seal(Frames.goose(publisher, 2, 0))))
                                .isEqualTo(Passed.OPENED)))
                .hasSize(2);
    }

    private byte[] trip() {
        return publisher.seal(Frames.goose(publisher));
    }

    /** Sends a frame each tick, all of which must arrive a tick later, and returns the keys that sealed them. */
    private Set<Integer> keysOver(int ticks, Runnable eachTick) {
        Set<Integer> keys = new HashSet<>();
        for (int i = 0; i < ticks; i++) {
            byte[] envelope = trip();
            keys.add(Frames.keyId(envelope));
            rig.passMillis(50);
            assertThat(subscriber.fromBus(envelope)).isEqualTo(Passed.OPENED);
            eachTick.run();
        }
        return keys;
    }
}
