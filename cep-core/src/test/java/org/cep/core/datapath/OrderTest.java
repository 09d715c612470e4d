package org.cep.core.datapath;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Passed;
import org.cep.core.frame.Packets;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.Rig;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A withheld trip cannot be released after its successors. */
class OrderTest {
    private final Rig rig = new Rig();
    private final Cep publisher = rig.enrol("publisher");
    private final Cep subscriber = rig.enrol("subscriber");

    @BeforeEach
    void start() {
        rig.start();
    }

    @Test
    void frameThatItsSuccessorOvertookIsDropped() {
        byte[] withheld = trip();

        assertThat(subscriber.fromBus(trip())).isEqualTo(Passed.OPENED);
        assertThat(subscriber.fromBus(withheld)).isEqualTo(Drop.OUT_OF_ORDER);
    }

    @Test
    void differentStreamsAndOtherTrafficMayOvertakeEachOther() {
        List<byte[]> frames = List.of(
                Frames.goose(publisher, 1, 0),
                Frames.goose(publisher, 2, 0),
                Frames.withAddresses(Frames.goose(publisher), Frames.MULTICAST + 1, publisher.address()),
                Frames.of(Frames.MULTICAST, publisher.address(), Packets.goose(1, false, "IED/LLN0$GO$other")),
                Frames.of(Frames.MULTICAST, publisher.address(), Packets.sv(1, false, "IED/LLN0$GO$trip")),
                Frames.unicast(publisher, subscriber, 60),
                Frames.unicast(publisher, subscriber, 61));

        assertThat(subscriber.receive(
                        frames.stream().map(publisher::seal).toList().reversed()))
                .containsExactlyElementsOf(frames.reversed());
    }

    @Test
    void orderHoldsAcrossARekey() {
        byte[] inFlight = trip();
        byte[] withheld = trip();
        publisher.choices().algorithms("AES-256-GCM");
        publisher.reload();
        rig.passMillis(100);
        byte[] successor = trip();

        assertThat(Frames.keyId(successor)).isNotEqualTo(Frames.keyId(withheld));
        assertThat(subscriber.fromBus(inFlight)).isEqualTo(Passed.OPENED);
        assertThat(subscriber.fromBus(successor)).isEqualTo(Passed.OPENED);
        assertThat(subscriber.fromBus(withheld)).isEqualTo(Drop.OUT_OF_ORDER);
    }

    @Test
    void orderHoldsAcrossThePublishersRestart() {
        assertThat(subscriber.fromBus(trip())).isEqualTo(Passed.OPENED);
        byte[] withheld = trip();
        publisher.boot();
        rig.passMillis(100);

        assertThat(subscriber.fromBus(trip())).isEqualTo(Passed.OPENED);
        assertThat(subscriber.fromBus(withheld)).isEqualTo(Drop.OUT_OF_ORDER);
    }

    @Test
    void restartedSubscriberRejectsOldFrames() {
        byte[] old = trip();
        subscriber.boot();
        assertThat(subscriber.fromBus(old)).isEqualTo(Drop.NO_KEY);
        rig.passMillis(100);

        assertThat(subscriber.fromBus(old)).isEqualTo(Drop.REPLAY);
        assertThat(subscriber.fromBus(trip())).isEqualTo(Passed.OPENED);
    }

    @Test
    void unsignedFrameDoesNotOvertakeOneThatIsBeingSignedOrVerified() {
        publisher.choices().algorithms("ML-DSA-44");
        publisher.reload();
        rig.passMillis(100);
        publisher.fromDevice(Frames.goose(publisher, 1, 1));
        publisher.choices().algorithms("HMAC-SHA256");
        publisher.reload();
        rig.wires().flush();
        List<byte[]> envelopes = publisher.send(Frames.goose(publisher, 1, 2));

        assertThat(envelopes).as("two signed pieces, then one readable frame").hasSize(3);
        assertThat(subscriber.receive(envelopes))
                .containsExactly(Frames.goose(publisher, 1, 1), Frames.goose(publisher, 1, 2));
    }

    private byte[] trip() {
        return publisher.seal(Frames.goose(publisher));
    }
}
