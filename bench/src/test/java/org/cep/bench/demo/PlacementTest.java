package org.cep.bench.demo;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.BigEndian;
import org.junit.jupiter.api.Test;

class PlacementTest {
    private static final long GROUP = 0x010C_CD01_0001L;

    @Test
    void publishersGoToTheSenderAndTheirUnicastDestinationsOpposite() {
        Placement placement = place(List.of(frame(1, GROUP), frame(2, 3), frame(4, 5), frame(2, 5)));
        assertThat(placement.hosts(Placement.SENDER))
                .extracting(MacAddress::bits)
                .containsExactly(1L, 2L, 4L);
        assertThat(placement.hosts(Placement.RECEIVER))
                .extracting(MacAddress::bits)
                .containsExactly(3L, 5L);
    }

    @Test
    void conversationsThatMeetLaterAreStillSplit() {
        List<byte[]> frames = List.of(frame(1, 2), frame(2, 1), frame(3, 4), frame(1, 3));
        Placement placement = place(frames);
        assertThat(frames).allMatch(frame -> placement.obstacle(frame).isEmpty());
        assertThat(frames).extracting(placement::sideOf).containsExactly(0, 1, 1, 0);
    }

    @Test
    void eachFrameThatCannotCrossHasAReason() {
        List<byte[]> frames = List.of(
                frame(1, 2),
                frame(1, 3),
                frame(2, 3),
                new byte[13],
                Arrays.copyOf(frame(1, 2), 9241),
                frame(GROUP, 1),
                frame(0, GROUP),
                frame(1, 0x0180_C200_0001L));
        Placement placement = place(frames);
        assertThat(frames.stream().flatMap(frame -> placement.obstacle(frame).stream()))
                .containsExactly(
                        Obstacle.SAME_SIDE,
                        Obstacle.TOO_SHORT,
                        Obstacle.TOO_LONG,
                        Obstacle.BAD_ADDRESS,
                        Obstacle.BAD_ADDRESS,
                        Obstacle.PAUSE);
    }

    @Test
    void publishersOverflowToTheOtherSideUntilBothAreFull() {
        List<byte[]> frames = LongStream.rangeClosed(1, 513)
                .mapToObj(host -> frame(host, GROUP))
                .toList();
        Placement placement = place(frames);
        assertThat(placement.devices(Placement.SENDER)).hasSize(256);
        assertThat(placement.devices(Placement.RECEIVER)).hasSize(256);
        assertThat(placement.obstacle(frames.getLast())).contains(Obstacle.TOO_MANY_HOSTS);
    }

    @Test
    void emptySideGetsAnAddressThatTheCaptureLacks() {
        Placement placement = place(List.of(frame(0x0200_0000_0001L, GROUP)));
        assertThat(placement.devices(Placement.RECEIVER))
                .hasSize(1)
                .doesNotContainAnyElementsOf(placement.devices(Placement.SENDER));
    }

    private static Placement place(List<byte[]> frames) {
        Placement.Survey survey = new Placement.Survey();
        frames.forEach(survey::add);
        return survey.place();
    }

    private static byte[] frame(long source, long destination) {
        byte[] frame = new byte[60];
        BigEndian.put48(frame, 0, destination);
        BigEndian.put48(frame, 6, source);
        return frame;
    }
}
