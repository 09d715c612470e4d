package org.cep.core.datapath;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.cep.core.control.Message;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Stage;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Passed;
import org.cep.core.frame.MacAddress;
import org.cep.core.keys.KeyStatus;
import org.cep.core.plan.Scope;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.Rig;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Frames that are sent before any handshake. */
class FirstFrameTest {
    private final Rig rig = new Rig();
    private final Cep sender = rig.enrol("sender");
    private final Cep receiver = rig.enrol("receiver");

    @BeforeEach
    void boot() {
        sender.boot();
        receiver.boot();
    }

    @Test
    void multicastNeverWaits() {
        assertThat(sender.fromDevice(Frames.goose(sender))).isEqualTo(Passed.SEALED);
    }

    @Test
    void waitingUnicastGoesAheadOfLaterFrames() {
        assertThat(sender.fromDevice(trip(1))).isEqualTo(Passed.HELD);
        assertThat(sender.fromDevice(trip(2))).isEqualTo(Passed.HELD);
        // The third comes when the grant has left, and the fourth when it is confirmed.
        rig.wires().tamper(passage -> {
            if (passage.content() instanceof Message.Grant && passage.from().equals(sender.control())) {
                assertThat(sender.fromDevice(trip(3))).isEqualTo(Passed.HELD);
            }
            return List.of(passage.message());
        });
        rig.passMillis(50);
        List<byte[]> envelopes = sender.send(trip(4));

        assertThat(envelopes).hasSize(4);
        assertThat(receiver.receive(envelopes)).containsExactly(trip(1), trip(2), trip(3), trip(4));
        assertThat(sender.count(Passed.SEALED)).isEqualTo(4);
    }

    @Test
    void keyThatAwaitsItsConfirmationOutlastsTheSubscribersMonitorStage() {
        Binding enforcing = receiver.binding();
        rig.tell(
                sender,
                rig.change(next -> next.with(enforcing.withRole(enforcing.role().withStage(Stage.MONITOR)))));
        rig.wires().tamper(passage -> {
            if (passage.content() instanceof Message.Grant && passage.from().equals(sender.control())) {
                rig.wires().cut(receiver.control());
            }
            return List.of(passage.message());
        });
        rig.passMillis(50);
        List<Integer> granted = unicastKeyIds();
        rig.tell(sender, rig.change(next -> next.with(enforcing)));
        rig.passMillis(50);

        assertThat(sender.stored().directory().serial())
                .isEqualTo(rig.directory().serial());
        assertThat(sender.fromDevice(trip(1))).isEqualTo(Passed.HELD);
        assertThat(unicastKeyIds()).hasSize(1).isEqualTo(granted);
    }

    @Test
    void frameWhoseGrantIsLostIsCounted() {
        sender.fromDevice(trip(1));
        rig.wires()
                .tamper(passage -> passage.content() instanceof Message.Grant ? List.of() : List.of(passage.message()));
        rig.passMillis(50);
        rig.wires().kill(receiver.control());
        rig.passMillis(500);

        assertThat(sender.count(Drop.KEY_TIMEOUT)).isOne();
        assertThat(sender.count(Passed.SEALED)).isZero();
    }

    @Test
    void unicastForAnAbsentPeerWaitsBrieflyAndInASmallQueue() {
        rig.wires().cut(receiver.control());
        for (int i = 0; i < 32 + 5; i++) {
            sender.fromDevice(trip(i));
        }
        assertThat(sender.count(Drop.KEY_TIMEOUT)).isEqualTo(5);
        rig.passMillis(600);
        assertThat(sender.count(Drop.KEY_TIMEOUT)).isEqualTo(32 + 5);

        rig.wires().mend(receiver.control());
        rig.passMillis(4000);
        assertThat(receiver.receive(sender.send(trip(99)))).containsExactly(trip(99));
    }

    @Test
    void unknownDestinationIsDroppedAndReportedOnce() {
        MacAddress unknown = MacAddress.parse("02:00:00:00:00:99");

        assertThat(sender.fromDevice(Frames.of(unknown.bits(), sender.address(), "0800")))
                .isEqualTo(Drop.UNKNOWN_DESTINATION);
        assertThat(sender.bridge().outbound().takeMiss()).contains(unknown);
        assertThat(sender.bridge().outbound().takeMiss()).isEmpty();
    }

    private List<Integer> unicastKeyIds() {
        return sender.status().keys().stream()
                .filter(key -> key.own() && key.scope() instanceof Scope.Pair)
                .map(KeyStatus::id)
                .toList();
    }

    private byte[] trip(int state) {
        return Frames.withAddresses(Frames.goose(sender, 1, state), receiver.address(), sender.address());
    }
}
