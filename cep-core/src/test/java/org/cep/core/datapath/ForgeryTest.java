package org.cep.core.datapath;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Passed;
import org.cep.core.frame.MacAddress;
import org.cep.core.frame.Packets;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.KeyHolder;
import org.cep.core.rig.Rig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing false gets in, and each drop has its reason. */
class ForgeryTest {
    private final Rig rig = new Rig();
    private final Cep sender = rig.enrol("sender");
    private final Cep receiver = rig.enrol("receiver");

    @ParameterizedTest
    @MethodSource("org.cep.core.datapath.CarriageTest#algorithms")
    void everyAlteredBitAndEveryTruncationIsDroppedAndCounted(FrameAlgorithm algorithm) {
        sender.choices().algorithms(algorithm.name());
        rig.start();
        VerdictCounts counts = receiver.bridge().inbound().counts();
        for (byte[] frame : List.of(Frames.goose(sender), Frames.unicast(sender, receiver, 60))) {
            List<byte[]> envelopes = sender.send(frame);
            byte[] envelope = envelopes.getLast();
            boolean tagged = Packets.view(frame).hasVlanTag();
            List<byte[]> altered = Stream.concat(
                            IntStream.range(0, 8 * envelope.length)
                                    .filter(bit -> !tagged || bit / 32 != 3)
                                    .mapToObj(bit -> Frames.flipped(envelope, bit)),
                            IntStream.range(0, envelope.length).mapToObj(length -> Arrays.copyOf(envelope, length)))
                    .toList();
            long before = counts.dropped();

            assertThat(receiver.receive(altered)).isEmpty();
            assertThat(counts.dropped() - before).isEqualTo(altered.size());
            assertThat(receiver.receive(envelopes))
                    .as("the genuine frame afterwards")
                    .containsExactly(frame);
            assertThat(receiver.fromBus(envelope)).isEqualTo(Drop.REPLAY);
        }
        assertThat(counts.lastSource(Drop.BAD_TAG)).contains(new MacAddress(sender.address()));
    }

    @Test
    void framesWithoutAKeyHereCostNoCryptography() {
        Cep third = rig.enrol("third");
        rig.start();
        byte[] goose = sender.seal(Frames.goose(sender));
        byte[] forThird = sender.seal(Frames.unicast(sender, third, 60));
        byte[] own = receiver.seal(Frames.goose(receiver));
        long opens = rig.ciphers().opens();

        assertThat(receiver.fromBus(Frames.goose(sender))).isEqualTo(Drop.UNPROTECTED);
        assertThat(receiver.fromBus(forThird)).isEqualTo(Drop.NOT_SUBSCRIBED);
        assertThat(receiver.fromBus(own)).isEqualTo(Drop.UNKNOWN_SOURCE);
        assertThat(receiver.fromBus(Frames.withAddresses(goose, Frames.MULTICAST, 0x0200_0000_0099L)))
                .isEqualTo(Drop.UNKNOWN_SOURCE);
        assertThat(receiver.fromBus(Frames.withAddresses(forThird, receiver.address(), sender.address())))
                .isEqualTo(Drop.NO_KEY);
        assertThat(rig.ciphers().opens()).isEqualTo(opens);
        assertThat(receiver.fromBus(goose)).isEqualTo(Passed.OPENED);
        assertThat(receiver.fromBus(goose)).isEqualTo(Drop.REPLAY);
        assertThat(rig.ciphers().opens()).isEqualTo(opens + 1);
    }

    @Test
    void enrolledCepCannotUseAnothersDeviceAddress() {
        Cep rogue = rig.enrol("rogue");
        rig.start();
        byte[] own = rogue.seal(Frames.goose(rogue));

        assertThat(rogue.fromDevice(Frames.goose(sender))).isEqualTo(Drop.UNBOUND_SOURCE);
        assertThat(receiver.fromBus(readdressed(own, Frames.MULTICAST, sender.address())))
                .isEqualTo(Drop.NO_KEY);
    }

    @ParameterizedTest
    @ValueSource(ints = {1500, 9000})
    void signatureStopsEvenOneWhoHasTheSubscribersOwnTagKey(int mtu) {
        sender.choices().algorithms("ML-DSA-44");
        rig.start();
        rig.setBusMtu(mtu);
        byte[] goose = Frames.goose(sender);
        List<byte[]> genuine = sender.send(goose);
        KeyHolder holder = new KeyHolder(receiver, genuine.getFirst());
        List<UnaryOperator<byte[]>> forgeries = List.of(
                piece -> Frames.flipped(piece, 8 * (KeyHolder.body(piece) + 20)),
                piece -> Frames.flipped(piece, 8 * (KeyHolder.header(piece) + KeyHolder.COUNTER + 2)),
                piece -> Frames.withAddresses(piece, Frames.MULTICAST + 1, sender.address()));

        for (UnaryOperator<byte[]> forgery : forgeries) {
            assertThat(receiver.receive(
                            genuine.stream().map(forgery).map(holder::seal).toList()))
                    .isEmpty();
        }
        assertThat(receiver.count(Drop.BAD_SIGNATURE)).isEqualTo(forgeries.size());
        assertThat(receiver.receive(genuine)).as("the window has not moved").containsExactly(goose);
    }

    @Test
    void copiesOfASignedFrameAreVerifiedOnce() {
        sender.choices().algorithms("ML-DSA-44");
        rig.start();
        List<byte[]> pieces = sender.send(Frames.goose(sender));

        assertThat(receiver.receive(Collections.nCopies(300, pieces).stream()
                        .flatMap(List::stream)
                        .toList()))
                .hasSize(1);
        assertThat(receiver.count(Drop.REPLAY)).isEqualTo(299);
    }

    @Test
    void signingBacklogIsBounded() {
        sender.choices().algorithms("ML-DSA-44");
        rig.start();
        for (int i = 0; i < SignatureQueue.CAPACITY; i++) {
            assertThat(sender.fromDevice(Frames.goose(sender))).isEqualTo(Passed.HELD);
        }
        assertThat(sender.fromDevice(Frames.goose(sender))).isEqualTo(Drop.OVERLOADED);
    }

    private byte[] readdressed(byte[] envelope, long destination, long source) {
        return new KeyHolder(receiver, envelope).seal(Frames.withAddresses(envelope, destination, source));
    }
}
