package org.cep.core.datapath;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.FrameCipher;
import org.cep.core.directory.Revocation;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.OpeningKey;
import org.cep.core.envelope.Passed;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.KeyHolder;
import org.cep.core.rig.Rig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One subscriber's CEP has turned bad, and forges its publisher's frames to another. */
class InsiderTest {
    private final Rig rig = new Rig();
    private final Cep publisher = rig.enrol("publisher");
    private final Cep victim = rig.enrol("victim");
    private final Cep insider = rig.enrol("insider");

    @ParameterizedTest
    @MethodSource("org.cep.core.datapath.CarriageTest#algorithms")
    void nothingIsDeliveredAndNoStateMoves(FrameAlgorithm algorithm) {
        publisher.choices().algorithms(algorithm.name());
        rig.start();
        byte[] trip = Frames.goose(publisher);
        List<byte[]> genuine = publisher.send(trip);
        List<OpeningKey> keys = KeyHolder.held(victim, publisher.address());
        List<byte[]> forged = forgeries(genuine);

        assertThat(victim.receive(forged)).isEmpty();
        rig.passMillis(200);

        assertThat(victim.count(Drop.BAD_SUBSCRIBER_TAG)).isEqualTo(forged.size());
        assertThat(keys).noneMatch(OpeningKey::verified);
        assertThat(victim.receive(genuine))
                .as("neither window, order nor clock has moved")
                .containsExactly(trip);
        rig.passMillis(1500);
        assertThat(KeyHolder.held(victim, publisher.address())).isEqualTo(keys);
    }

    @Test
    void sharedTagIsNoUseWhereEachSubscriberHasItsOwn() {
        rig.start();
        byte[] genuine = publisher.seal(Frames.goose(publisher));
        byte[] forged = genuine.clone();
        forged[KeyHolder.header(forged) + KeyHolder.FORM] |= KeyHolder.SHARED_TAGS;

        // With the victim's own shared tag key, which the others of its group have too.
        assertThat(victim.fromBus(new KeyHolder(victim, genuine).seal(forged))).isEqualTo(Drop.BAD_SUBSCRIBER_TAG);
        assertThat(victim.fromBus(genuine)).isEqualTo(Passed.OPENED);
    }

    @Test
    void strangerCannotMakeAnyoneLookLikeAnInsider() {
        rig.start();
        byte[] genuine = publisher.seal(Frames.goose(publisher));
        for (int bit = 8 * KeyHolder.header(genuine); bit < 8 * genuine.length; bit++) {
            assertThat(victim.fromBus(Frames.flipped(genuine, bit))).isInstanceOf(Drop.class);
        }
        assertThat(victim.count(Drop.BAD_SUBSCRIBER_TAG)).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"HMAC-SHA256", "AES-256-GMAC"})
    void subscriberThatIsCutOffFromItsPublisherOutlastsAnothersRevocation(String algorithm) {
        publisher.choices().algorithms(algorithm);
        rig.start();
        List<byte[]> forged = forgeries(publisher.send(Frames.goose(publisher)));
        rig.wires().cut(publisher.control(), victim.control());
        rig.wires().cut(insider.control());
        SignedDirectory revoked = rig.change(directory -> directory.with(Revocation.of(insider.binding())));
        rig.tell(publisher, revoked);
        rig.tell(victim, revoked);

        for (int second = 0; second < 10; second++) {
            rig.passMillis(1000);
            byte[] genuine = publisher.seal(Frames.goose(publisher));
            assertThat(victim.receive(forged)).isEmpty();
            assertThat(victim.receive(List.of(genuine))).containsExactly(Frames.goose(publisher));
            assertThat(insider.fromBus(genuine)).isEqualTo(Drop.NOT_SUBSCRIBED);
        }
    }

    @Test
    void revokedKeyForgesNothingAtASubscriberThatItsEncryptingPublisherCannotReach() {
        publisher.choices().algorithms("AES-256-GCM");
        rig.start();
        List<byte[]> forged = forgeries(publisher.send(Frames.goose(publisher)));
        rig.wires().cut(publisher.control(), victim.control());
        rig.tell(publisher, rig.change(directory -> directory.with(Revocation.of(insider.binding()))));
        rig.passMillis(5000);

        assertThat(victim.receive(forged)).isEmpty();
        assertThat(victim.count(Drop.BAD_SUBSCRIBER_TAG)).isEqualTo(forged.size());
    }

    /** Other contents, a counter and a stamp far ahead; each with the victim's tag kept, and made with the insider's key. */
    private List<byte[]> forgeries(List<byte[]> genuine) {
        KeyHolder thief = new KeyHolder(insider, genuine.getFirst());
        List<ToIntFunction<byte[]>> places = List.of(
                piece -> KeyHolder.end(piece) - FrameCipher.TAG_LENGTH - 1,
                piece -> KeyHolder.header(piece) + KeyHolder.COUNTER,
                piece -> KeyHolder.header(piece) + KeyHolder.STAMP + 1);
        return places.stream()
                .flatMap(place ->
                        genuine.stream().map(piece -> Frames.flipped(thief.open(piece), 8 * place.applyAsInt(piece))))
                .flatMap(altered -> Stream.of(thief.seal(altered), thief.sealForAll(altered)))
                .toList();
    }
}
