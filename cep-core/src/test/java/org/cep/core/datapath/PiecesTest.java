package org.cep.core.datapath;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cep.core.envelope.Drop;
import org.cep.core.frame.Frame;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.KeyHolder;
import org.cep.core.rig.Rig;
import org.cep.core.wire.BigEndian;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PiecesTest {
    private final Rig rig = new Rig();
    private final Cep sender = rig.enrol("sender");
    private final Cep receiver = rig.enrol("receiver");
    private final byte[] frame = Frames.unicast(sender, receiver, 4000);

    @BeforeEach
    void start() {
        sender.choices().algorithms("AES-256-GCM");
        rig.start();
    }

    @ParameterizedTest
    @CsvSource({
        "1500, 1466, 1",
        "1500, 1467, 2",
        "1506, 1467, 2",
        "1553, 1514, 2",
        "1554, 1514, 1",
        "576, 1514, 3",
        "9000, 8000, 1",
        "9000, 9240, 2",
        "148, 1644, 16"
    })
    void frameIsSplitOnlyAsFarAsTheMtuDemands(int mtu, int length, int count) {
        rig.setBusMtu(mtu);
        byte[] sent = Frames.unicast(sender, receiver, length);
        List<byte[]> pieces = sender.send(sent);

        assertThat(pieces).hasSize(count).allMatch(piece -> piece.length <= Frame.HEADER + mtu);
        assertThat(receiver.receive(pieces)).containsExactly(sent);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 46, 68, 148})
    void frameOfMoreThanSixteenPiecesIsDroppedWhole(int mtu) {
        rig.setBusMtu(mtu);

        assertThat(sender.send(Frames.unicast(sender, receiver, 1645))).isEmpty();
        assertThat(sender.count(Drop.OVERSIZED)).isOne();
    }

    @Test
    void shuffledPiecesOfSeveralFramesAreJoined() {
        List<byte[]> frames = IntStream.range(0, 8)
                .mapToObj(i -> Frames.unicast(sender, receiver, 4000 + i))
                .toList();
        List<byte[]> pieces = new ArrayList<>();
        frames.forEach(each -> pieces.addAll(sender.send(each)));
        Collections.shuffle(pieces, new Random(1));

        assertThat(receiver.receive(pieces)).containsExactlyInAnyOrderElementsOf(frames);
    }

    @Test
    void lostPieceIsCountedAndCannotCompleteTheFrameLater() {
        List<byte[]> pieces = sender.send(frame);
        receiver.receive(pieces.subList(0, 2));
        rig.passMillis(300);

        assertThat(receiver.count(Drop.INCOMPLETE)).isOne();
        assertThat(receiver.receive(pieces.subList(2, 3))).isEmpty();
    }

    @Test
    void forgedAndRepeatedPiecesDoNotSpoilTheFrame() {
        List<byte[]> pieces = sender.send(frame);
        for (byte[] piece : pieces) {
            assertThat(receiver.fromBus(Frames.flipped(piece, 8 * 100))).isEqualTo(Drop.BAD_TAG);
            receiver.fromBus(piece);
            assertThat(receiver.fromBus(piece)).isEqualTo(Drop.REPLAY);
        }
        assertThat(receiver.receive(pieces)).containsExactly(frame);
    }

    @Test
    void piecesOfOldFramesCannotDisplaceANewOne() {
        List<byte[]> old =
                Stream.generate(() -> sender.send(frame).getFirst()).limit(100).toList();
        List<byte[]> pieces = sender.send(frame);
        receiver.fromBus(pieces.getFirst());
        receiver.receive(old);

        assertThat(receiver.receive(pieces.subList(1, 3))).containsExactly(frame);
        assertThat(receiver.count(Drop.INCOMPLETE))
                .as("all but the few that are held")
                .isGreaterThan(90);
    }

    @Test
    void oneKeysUnfinishedFramesLeaveRoomForAnothers() {
        byte[] multicast = Frames.of(Frames.MULTICAST, sender.address(), "0800", 2000);
        List<byte[]> pieces = sender.send(multicast);
        receiver.fromBus(pieces.getFirst());
        receiver.receive(
                Stream.generate(() -> sender.send(frame).getFirst()).limit(100).toList());

        assertThat(receiver.receive(List.of(pieces.getLast()))).containsExactly(multicast);
    }

    @Test
    void keyHolderCannotBuildAFrameBeyondTheLongest() {
        rig.setBusMtu(9000);
        byte[] genuine = sender.seal(Frames.unicast(sender, receiver, 8000));
        KeyHolder holder = new KeyHolder(receiver, genuine);
        for (int count : new int[] {2, 16}) {
            byte[] clear = holder.open(genuine);
            BigEndian.put48(clear, KeyHolder.header(clear) + KeyHolder.COUNTER, count);
            for (int index = 0; index < count; index++) {
                clear[KeyHolder.header(clear) + KeyHolder.PIECE] = (byte) (index << 4 | (count - 1));
                receiver.fromBus(holder.seal(clear));
            }
        }
        assertThat(receiver.takeDelivered()).isEmpty();
        assertThat(receiver.count(Drop.MALFORMED)).isEqualTo(1 + 14);
    }
}
