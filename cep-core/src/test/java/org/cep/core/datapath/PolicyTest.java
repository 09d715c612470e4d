package org.cep.core.datapath;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.UnaryOperator;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Revocation;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamAddress;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.OpeningKey;
import org.cep.core.envelope.Passed;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.MacAddress;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.KeyHolder;
import org.cep.core.rig.Rig;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PolicyTest {
    private static final StreamAddress ADDRESS =
            new StreamAddress(EtherType.GOOSE, new MacAddress(Frames.MULTICAST), StreamAddress.ANY_APPID);

    private final Rig rig = new Rig();
    private final Cep publisher = rig.enrol("publisher");
    private final Cep subscriber = rig.enrol("subscriber");
    private final Cep other = rig.enrol("other");

    @BeforeEach
    void start() {
        rig.start();
    }

    @Test
    void subscriberRefusesItsStreamFromAnyOtherCep() {
        // Sealed before the policy, as a CEP that ignores the policy would go on doing.
        byte[] imitation = other.seal(Frames.goose(other));
        publish(false, "subscriber");

        assertThat(subscriber.fromBus(imitation)).isEqualTo(Drop.FOREIGN_STREAM);
        assertThat(other.fromDevice(Frames.goose(other))).isEqualTo(Drop.FOREIGN_STREAM);
    }

    @Test
    void streamHasAKeyApartOnlyForItsOwnAlgorithmOrForSecrecy() {
        int group = Frames.keyId(publisher.seal(Frames.goose(publisher)));
        publish(false, "subscriber");
        assertThat(Frames.keyId(publisher.seal(Frames.goose(publisher)))).isEqualTo(group);

        publisher.choices().algorithms("AES-256-GCM");
        publisher.reload();
        rig.passMillis(1500);
        byte[] secret = publisher.seal(Frames.goose(publisher));
        assertThat(KeyHolder.held(other, publisher.address()))
                .extracting(OpeningKey::id)
                .isNotEmpty()
                .doesNotContain(Frames.keyId(secret));
        assertThat(subscriber.fromBus(secret)).isEqualTo(Passed.OPENED);
    }

    @Test
    void unsubscribedStreamCostsNoCryptography() {
        publish(false, "subscriber");
        byte[] envelope = publisher.seal(Frames.goose(publisher));
        long opens = rig.ciphers().opens();

        assertThat(other.fromBus(envelope)).isEqualTo(Drop.NOT_SUBSCRIBED);
        assertThat(rig.ciphers().opens()).isEqualTo(opens);
    }

    @Test
    void oneFrameHasATagForEachSubscriber() {
        publish(true, "subscriber", "other");
        byte[] trip = Frames.goose(publisher);
        byte[] envelope = publisher.seal(trip);
        assertThat(envelope).hasSize(trip.length + 44 + 2 * 8);
        for (Cep receiver : List.of(subscriber, other)) {
            assertThat(receiver.receive(List.of(envelope))).containsExactly(trip);
        }
    }

    @Test
    void permissiveCepAdmitsPlainFramesOnlyFromAPublisherThatDoesNotSealAndWasNeverRevoked() {
        publish(false, "subscriber");
        stage(subscriber, Stage.PERMISSIVE);
        assertThat(subscriber.fromBus(Frames.goose(publisher))).isEqualTo(Drop.UNPROTECTED);

        stage(publisher, Stage.MONITOR);
        assertThat(subscriber.fromBus(Frames.goose(publisher))).isEqualTo(Passed.PLAIN);

        change(directory -> directory.with(Revocation.of(publisher.binding())));
        assertThat(subscriber.fromBus(Frames.goose(publisher))).isEqualTo(Drop.UNPROTECTED);
    }

    @Test
    void cepDeliversAStreamThatDoesNotListItUntilItEnforces() {
        publish(false, "subscriber");
        byte[] trip = Frames.goose(publisher);

        stage(other, Stage.PERMISSIVE);
        assertThat(other.receive(publisher.send(trip))).containsExactly(trip);

        stage(other, Stage.ENFORCE);
        assertThat(other.fromBus(publisher.seal(trip))).isEqualTo(Drop.NOT_SUBSCRIBED);
    }

    @Test
    void streamThatIsListedAgainJustAsItsPublisherGaveUpItsKeyLosesNoFrame() {
        publisher.choices().algorithms("AES-256-GCM");
        publisher.reload();
        publish(false, "subscriber");
        List<StreamPolicy> policy = rig.directory().streams();
        SignedDirectory unlisted = rig.change(directory -> directory.withStreams(List.of()));
        int streamKey = Frames.keyId(publisher.seal(Frames.goose(publisher)));
        rig.tell(publisher, unlisted);
        rig.tell(subscriber, unlisted);
        rig.passMillis(1000);
        rig.wires().cut(publisher.control());
        rig.passMillis(1100);
        rig.tell(subscriber, rig.change(directory -> directory.withStreams(policy)));

        byte[] envelope = publisher.seal(Frames.goose(publisher));
        assertThat(Frames.keyId(envelope)).isNotEqualTo(streamKey);
        assertThat(subscriber.fromBus(envelope)).isEqualTo(Passed.OPENED);
    }

    @Test
    void orderHoldsWhenAStreamReturnsToAnOlderKey() {
        subscriber.choices().maxDelaySeconds(10);
        subscriber.reload();
        publisher.choices().algorithms("AES-256-GCM");
        publisher.reload();
        publish(false, "subscriber");
        byte[] withheld = publisher.seal(Frames.goose(publisher));
        rig.tell(publisher, rig.change(directory -> directory.withStreams(List.of())));

        assertThat(subscriber.fromBus(publisher.seal(Frames.goose(publisher)))).isEqualTo(Passed.OPENED);
        assertThat(subscriber.fromBus(withheld)).isEqualTo(Drop.OUT_OF_ORDER);
    }

    @Test
    void plainFrameIsDroppedRatherThanOvertakeAFullQueue() {
        publisher.choices().algorithms("ML-DSA-44");
        publisher.reload();
        stage(subscriber, Stage.MONITOR);
        publisher.send(Frames.goose(publisher)).forEach(subscriber::fromBus);
        for (int i = 1; i < SignatureQueue.CAPACITY; i++) {
            assertThat(subscriber.fromBus(Frames.goose(publisher, 1, 1))).isEqualTo(Passed.HELD);
        }

        assertThat(subscriber.fromBus(Frames.goose(publisher, 1, 2))).isEqualTo(Drop.OVERLOADED);
        assertThat(subscriber.takeDelivered())
                .hasSize(SignatureQueue.CAPACITY)
                .first()
                .isEqualTo(Frames.goose(publisher));
    }

    @Test
    void plainFrameDoesNotOvertakeASignedOneOfItsStream() {
        publisher.choices().algorithms("ML-DSA-44");
        publisher.reload();
        stage(subscriber, Stage.MONITOR);
        byte[] earlier = Frames.goose(publisher, 1, 1);
        byte[] later = Frames.goose(publisher, 1, 2);
        byte[] unrelated = Frames.goose(publisher, 2, 0);

        publisher.send(earlier).forEach(subscriber::fromBus);

        assertThat(subscriber.receive(List.of(later, unrelated))).containsExactly(unrelated, earlier, later);
    }

    private void publish(boolean pairwise, String... subscribers) {
        change(directory -> directory.withStreams(List.of(new StreamPolicy(
                "trip", ADDRESS, "", "publisher", List.of(subscribers), Stage.ENFORCE, pairwise, ""))));
    }

    private void stage(Cep cep, Stage stage) {
        change(directory ->
                directory.with(cep.binding().withRole(cep.binding().role().withStage(stage))));
    }

    private void change(UnaryOperator<Directory> change) {
        rig.tell(subscriber, rig.change(change));
        rig.passMillis(6000);
    }
}
