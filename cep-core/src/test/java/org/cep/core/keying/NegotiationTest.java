package org.cep.core.keying;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.cep.core.alarm.Alarm;
import org.cep.core.control.Message.Offer;
import org.cep.core.crypto.Algorithms;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Passed;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Packets;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.KeyHolder;
import org.cep.core.rig.Rig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class NegotiationTest {
    private final Rig rig = new Rig();

    static Stream<Arguments> suites() {
        Algorithms table = Algorithms.standard();
        return table.signatures().stream()
                .flatMap(identity -> table.kems().stream().map(kem -> Arguments.of(identity.name(), kem.name())));
    }

    @ParameterizedTest
    @MethodSource("suites")
    void everyIdentityAlgorithmWorksWithEveryKem(String identity, String kem) {
        Cep one = rig.enrol("one", identity);
        Cep other = rig.enrol("other", identity);
        Stream.of(one, other).forEach(cep -> cep.choices().kems(kem));
        rig.start();

        assertThat(rig.wires().sent(Offer.class))
                .hasSize(2)
                .allMatch(passage -> ((Offer) passage.content()).kem().equals(kem));
        assertThat(one.status().keyed() && other.status().keyed()).isTrue();
        assertThat(other.fromBus(one.seal(Frames.goose(one)))).isEqualTo(Passed.OPENED);
        assertThat(one.fromBus(other.seal(Frames.unicast(other, one, 60)))).isEqualTo(Passed.OPENED);
    }

    @Test
    void eachDirectionHasItsOwnAlgorithms() {
        Cep clear = rig.enrol("clear", "ML-DSA-65");
        Cep hidden = rig.enrol("hidden", "ML-DSA-87");
        hidden.choices().algorithms("AES-256-CCM").kems("ML-KEM-1024");
        rig.start();

        assertThat(etherTypeBetween(clear, hidden)).isEqualTo(EtherType.GOOSE);
        assertThat(etherTypeBetween(hidden, clear)).isEqualTo(EtherType.ENVELOPE);
    }

    @Test
    void publisherFallsBackToWhatTheSubscriberAccepts() {
        Cep publisher = rig.enrol("publisher");
        Cep subscriber = rig.enrol("subscriber");
        publisher.choices().algorithms("HMAC-SHA256", "AES-256-GCM").kems("ML-KEM-512", "ML-KEM-768");
        subscriber.choices().refuse("HMAC-SHA256").refuse("ML-KEM-512");
        rig.start();

        assertThat(etherTypeBetween(publisher, subscriber)).isEqualTo(EtherType.ENVELOPE);
        assertThat(rig.wires().sent(Offer.class))
                .filteredOn(passage -> passage.from().equals(subscriber.control()))
                .isNotEmpty()
                .allMatch(passage -> ((Offer) passage.content()).kem().equals("ML-KEM-768"));
    }

    @ParameterizedTest
    @CsvSource({
        "HMAC-SHA256, subscriber does not accept HMAC-SHA256",
        "ML-KEM-512, has none of [ML-KEM-512]",
        "identity:ML-DSA-44, excludes ML-DSA-44"
    })
    void subscriberTakesNoKeyOutsideItsListAndThePublisherSaysWhy(String refused, String alarm) {
        Cep publisher = rig.enrol("publisher");
        Cep subscriber = rig.enrol("subscriber");
        subscriber.choices().refuse(refused);
        rig.start();
        rig.passMillis(3200);

        assertThat(subscriber.fromBus(publisher.seal(Frames.goose(publisher)))).isEqualTo(Drop.NO_KEY);
        assertThat(publisher.status().keyed()).isFalse();
        assertThat(publisher.status().alarms())
                .anyMatch(raised -> raised.detail().contains(alarm));
    }

    @Test
    void narrowingTheListOnReloadEndsKeysThatAreHeld() {
        Cep publisher = rig.enrol("publisher");
        Cep subscriber = rig.enrol("subscriber");
        rig.start();
        subscriber.choices().refuse("HMAC-SHA256");
        subscriber.reload();
        rig.passMillis(2000);

        assertThat(subscriber.fromBus(publisher.seal(Frames.goose(publisher)))).isEqualTo(Drop.NO_KEY);
    }

    @Test
    void peerOnAnotherWireVersionIsNamedAsSuch() {
        Cep ours = rig.enrol("ours");
        Cep older = rig.enrol("older");
        rig.start();
        byte[] envelope = older.seal(Frames.goose(older));
        envelope[KeyHolder.header(envelope) + 2] = 1;
        rig.wires().kill(older.control());
        rig.wires().listen(older.control(), (link, _) -> {
            link.send(Arrays.copyOf(new byte[] {1, 1}, 50));
            return older.keying().accept(link, rig.now());
        });
        rig.passMillis(4500);

        assertThat(ours.status().peers().getFirst().wireVersion()).isOne();
        assertThat(ours.status().alarms())
                .anyMatch(alarm -> alarm.kind() == Alarm.Kind.WIRE_VERSION
                        && alarm.detail().matches("older .* wire version 1, .*"));
        assertThat(ours.fromBus(envelope)).isEqualTo(Drop.WIRE_VERSION);
    }

    private static int etherTypeBetween(Cep from, Cep to) {
        byte[] envelope = from.seal(Frames.goose(from));
        assertThat(to.receive(List.of(envelope))).containsExactly(Frames.goose(from));
        return Packets.view(envelope).etherType();
    }
}
