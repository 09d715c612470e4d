package org.cep.core.keying;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.cep.core.envelope.Passed;
import org.cep.core.envelope.TrafficKey;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.KeyHolder;
import org.cep.core.rig.Rig;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Under encryption, whoever joins cannot read what was sent before. */
class RecordedTrafficTest {
    private final Rig rig = new Rig();
    private final Cep publisher = rig.enrol("publisher");
    private final Cep subscriber = rig.enrol("subscriber");
    private final Cep bystander = rig.enrol("bystander");
    private final List<byte[]> recorded = new ArrayList<>();

    @BeforeEach
    void start() {
        publisher.choices().algorithms("AES-256-GCM");
        rig.start();
    }

    @Test
    void newcomersInQuickSuccessionOpenNothingFromBefore() {
        for (String name : List.of("first", "second")) {
            record(Frames.goose(publisher));
            Cep newcomer = rig.enrol(name);
            newcomer.boot();
            rig.passMillis(300);
            assertReadsOnlyFromNow(newcomer);
        }
    }

    @Test
    void thiefWithAStateFolderOpensNeitherMulticastNorUnicastFromBefore() {
        record(Frames.goose(publisher));
        record(Frames.unicast(publisher, subscriber, 60));
        assertThat(readableBy(subscriber)).isEqualTo(2);
        subscriber.boot();
        rig.passMillis(100);

        assertReadsOnlyFromNow(subscriber);
        assertThat(subscriber.fromBus(publisher.seal(Frames.unicast(publisher, subscriber, 60))))
                .isEqualTo(Passed.OPENED);
    }

    @Test
    void thiefCannotConfirmAGuessAtAnEarlierFrameByItsSubscriberTag() {
        byte[] envelope = record(Frames.goose(publisher));
        KeyHolder atTheTime = new KeyHolder(subscriber, envelope);
        byte[] rightGuess = atTheTime.open(envelope);
        byte[] upToTheBody = Arrays.copyOf(envelope, KeyHolder.body(envelope));
        assertThat(atTheTime.seal(rightGuess)).startsWith(upToTheBody);
        subscriber.boot();
        rig.passMillis(300);

        assertThat(KeyHolder.held(subscriber, publisher.address()))
                .filteredOn(key -> TrafficKey.baseId(key.id()) == TrafficKey.baseId(Frames.keyId(envelope)))
                .isNotEmpty()
                .noneMatch(key -> Arrays.equals(
                        Arrays.copyOf(new KeyHolder(key).seal(rightGuess), upToTheBody.length), upToTheBody));
    }

    @Test
    void restartsNeitherWaitForASubscriberThatCannotBeReachedNorCutItOff() {
        rig.wires().cut(bystander.control());
        for (int restart = 0; restart < 12; restart++) {
            assertThat(bystander.fromBus(record(Frames.goose(publisher)))).isEqualTo(Passed.OPENED);
            subscriber.boot();
            rig.passMillis(300);
            assertReadsOnlyFromNow(subscriber);
        }
    }

    private void assertReadsOnlyFromNow(Cep cep) {
        assertThat(readableBy(cep)).isZero();
        assertThat(cep.fromBus(publisher.seal(Frames.goose(publisher)))).isEqualTo(Passed.OPENED);
    }

    private long readableBy(Cep cep) {
        List<KeyHolder> keys = KeyHolder.held(cep, publisher.address()).stream()
                .map(KeyHolder::new)
                .toList();
        return recorded.stream()
                .filter(envelope -> keys.stream().anyMatch(key -> key.open(envelope) != null))
                .count();
    }

    private byte[] record(byte[] frame) {
        recorded.add(publisher.seal(frame));
        return recorded.getLast();
    }
}
