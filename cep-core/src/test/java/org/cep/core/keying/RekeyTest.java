package org.cep.core.keying;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.cep.core.control.Message;
import org.cep.core.directory.Revocation;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Passed;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.Rig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RekeyTest {
    private static final int FRAME_LIMIT = 400;

    private final Rig rig = new Rig(FRAME_LIMIT);
    private final Cep owner = rig.enrol("owner");
    private final Cep holder = rig.enrol("holder");
    private final Cep other = rig.enrol("other");

    @Test
    void keysRollOverByAgeWithNoFrameLostAndNoGapInReadiness() {
        owner.choices().rekeyAfterSeconds(1);
        rig.start();

        assertThat(keysOver(
                        70,
                        () -> assertThat(owner.status().keyed()
                                        && holder.status().keyed())
                                .isTrue()))
                .hasSize(4);
        assertThat(owner.status().rekeys())
                .as("the group key and two pair keys, three times")
                .isEqualTo(9);
        assertThat(holder.status().rekeys()).isZero();
    }

    @Test
    void keysRollOverByCount() {
        owner.choices().rekeyAfterFrames(10);
        rig.start();

        assertThat(keysOver(35, () -> {})).hasSize(4);
    }

    @Test
    void keyIsReplacedHalfwayToItsUsageLimit() {
        rig.start();

        assertThat(keysOver(FRAME_LIMIT / 2, () -> {})).hasSize(1);
        assertThat(owner.status().rekeys()).isOne();
    }

    @Test
    void silentHolderDelaysTheRekeyAndRaisesAnAlarm() {
        owner.choices().rekeyAfterSeconds(1);
        rig.start();
        rig.wires().cut(holder.control());

        assertThat(keysOver(160, () -> {})).hasSize(1);
        assertThat(owner.alarms()).contains(Alarm.Kind.REKEY_OVERDUE, Alarm.Kind.PEER_UNREACHABLE);

        rig.wires().mend(holder.control());
        assertThat(keysOver(120, () -> {})).hasSizeGreaterThan(1);
        assertThat(owner.alarms()).containsExactly(Alarm.Kind.AUTHORITY_UNREACHABLE);
    }

    @Test
    void usageLimitForcesTheSwitchDespiteASilentHolder() {
        rig.start();
        rig.wires().cut(holder.control());
        for (int i = 0; i < FRAME_LIMIT + 10; i++) {
            assertThat(other.fromBus(trip())).isEqualTo(Passed.OPENED);
            rig.passMillis(5);
        }
        assertThat(holder.fromBus(trip())).isEqualTo(Drop.NO_KEY);
    }

    @Test
    void keyIsNeverUsedBeyondItsLimitEvenIfTheControlPlaneStalls() {
        rig.start();
        for (int i = 0; i < FRAME_LIMIT; i++) {
            trip();
        }
        assertThat(owner.fromDevice(Frames.goose(owner))).isEqualTo(Drop.KEY_EXHAUSTED);
        rig.passMillis(100);
        assertThat(owner.fromDevice(Frames.goose(owner))).isEqualTo(Passed.SEALED);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void oldKeyIsErasedASecondAfterTheOwnerSaysSoOrANewerOneVerifies(boolean ownerIsHeard) {
        rig.start();
        byte[] first = owner.seal(Frames.goose(owner, 2, 0));
        byte[] second = owner.seal(Frames.goose(owner, 3, 0));
        rig.wires()
                .tamper(passage -> !ownerIsHeard && passage.message() instanceof Message.Beat
                        ? List.of()
                        : List.of(passage.message()));
        owner.choices().algorithms("AES-256-GMAC");
        owner.reload();
        rig.wires().flush();
        if (!ownerIsHeard) {
            assertThat(holder.fromBus(trip())).isEqualTo(Passed.OPENED);
        }
        rig.passMillis(900);
        assertThat(holder.fromBus(first)).isEqualTo(Passed.OPENED);
        rig.passMillis(300);
        assertThat(holder.fromBus(second)).isEqualTo(Drop.NO_KEY);
    }

    @Test
    void grantOfAKeyThatIsHeldLeavesItsWindowAlone() {
        rig.start();
        byte[] delivered = trip();
        byte[] inFlight = trip();
        holder.fromBus(delivered);
        int grants = rig.wires().sent(Message.Grant.class).size();
        holder.choices().refuse("AES-256-CCM");
        holder.reload();
        rig.passMillis(300);

        assertThat(rig.wires().sent(Message.Grant.class)).hasSizeGreaterThan(grants);
        assertThat(holder.fromBus(delivered)).isEqualTo(Drop.REPLAY);
        assertThat(holder.fromBus(inFlight)).isEqualTo(Passed.OPENED);
    }

    @Test
    void revokedHolderLosesItsKeysWithinTwoSecondsEvenIfAnotherIsSilent() {
        rig.start();
        rig.wires().cut(holder.control());
        rig.wires().cut(other.control());
        rig.tell(owner, rig.change(directory -> directory.with(Revocation.of(holder.binding()))));

        assertThat(owner.fromBus(holder.seal(Frames.goose(holder)))).isEqualTo(Drop.UNKNOWN_SOURCE);
        assertThat(other.fromBus(trip())).isEqualTo(Passed.OPENED);
        rig.passMillis(2000);
        assertThat(holder.fromBus(trip())).isEqualTo(Drop.NO_KEY);
    }

    private byte[] trip() {
        return owner.seal(Frames.goose(owner));
    }

    /** Sends a frame each tick, all of which must arrive a tick later, and returns the keys that sealed them. */
    private Set<Integer> keysOver(int ticks, Runnable eachTick) {
        Set<Integer> keys = new HashSet<>();
        for (int i = 0; i < ticks; i++) {
            byte[] envelope = trip();
            keys.add(Frames.keyId(envelope));
            rig.passMillis(50);
            assertThat(holder.fromBus(envelope)).isEqualTo(Passed.OPENED);
            eachTick.run();
        }
        return keys;
    }
}
