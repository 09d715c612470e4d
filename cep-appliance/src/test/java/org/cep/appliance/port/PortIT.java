package org.cep.appliance.port;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cep.appliance.port.Cable.await;
import static org.cep.appliance.port.Cable.sh;
import static org.cep.appliance.port.Traffic.assertCrosses;
import static org.cep.appliance.port.Traffic.frame;
import static org.cep.appliance.port.Traffic.next;
import static org.cep.appliance.port.Traffic.send;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cep.core.frame.Frame;
import org.cep.host.linux.KernelClock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@EnumSource(Capture.class)
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PortIT {
    private final Capture capture;

    private final Cable cable = Cable.quiet(1500);
    private final Port near;
    private final Port far;

    PortIT(Capture capture) {
        this.capture = capture;

        near = open(cable.near());
        far = open(cable.far());
    }

    private Port open(String name) {
        return Ports.open(name, capture);
    }

    @AfterEach
    void unplug() {
        // Each of these waits for the kernel, and they can do so together.
        Stream.<Runnable>of(near::close, far::close, cable::close)
                .map(Thread.ofPlatform()::start)
                .toList()
                .forEach(thread -> await(() -> !thread.isAlive()));
    }

    @Test
    void everySizeAndTagCrossesUnchanged() {
        for (int length = Frame.HEADER; length <= 1514; length++) {
            assertCrosses(far, near, frame(length, length, ""));
        }
        for (String tags :
                List.of("81000000", "81008000", "8100ffff", "88a80000", "88a8a00581008007", "8100000181000002")) {
            for (int length : new int[] {60, 1514}) {
                assertCrosses(far, near, frame(length, length, tags));
            }
        }
        assertCrosses(far, near, frame(1518, 0, "81008000"));
        assertThat(sh("ip -d link show %s", cable.near())).contains("promiscuity 1");
    }

    @Test
    void jumboFramesCrossInABurst() {
        try (Cable jumbo = Cable.quiet(9216);
                Port from = open(jumbo.far());
                Port to = open(jumbo.near())) {
            IntStream.range(0, 1_000).forEach(i -> send(from, frame(9234, i, "81008000")));
            IntStream.range(0, 1_000).forEach(i -> assertThat(next(to)).isEqualTo(frame(9234, i, "81008000")));
        }
    }

    @Test
    void frameCarriesTheTimeAtWhichItArrived() {
        KernelClock wall = KernelClock.wall();
        long before = wall.nanos() / 1000 * 1000;
        send(far, frame(1));
        Cable.await(() -> near.frameSource().look() != 0);
        long after = wall.nanos();
        next(near);
        assertThat(near.frameSource().receivedWallNanos(0)).isBetween(before, after);
    }

    @Test
    void framesSentFromThisHostAreNeverReceived() {
        try (Port neighbour = open(cable.near())) {
            assertCrosses(near, far, frame(1));
            assertCrosses(neighbour, far, frame(2));
            assertCrosses(far, near, frame(3));
            assertCrosses(near, far, frame(4));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {150, 1514})
    void burstSurvivesAndWhatOverflowsIsCounted(int length) {
        int sent = 30_000;
        IntStream.range(0, sent).forEach(i -> send(far, frame(length, i, "")));
        int received = 0;
        byte[] buffer = new byte[Frame.MAX_LENGTH];
        for (; near.receive(buffer) > 0; received++) {
            assertThat(Arrays.copyOf(buffer, length)).isEqualTo(frame(length, received, ""));
        }
        assertThat(received).isBetween(16 * 470, sent - 1);
        assertCrosses(far, near, frame(length, 1, ""));
        assertThat(near.kernelDrops()).isEqualTo(sent - received);
    }

    @Test
    void longAndShortFramesThatWaitThroughAFlapKeepTheirOrder() {
        List<byte[]> frames = IntStream.range(0, 200)
                .mapToObj(i -> frame(i % 3 == 0 ? 1514 : 400 + i, i, i % 2 == 0 ? "" : "81008000"))
                .toList();
        frames.forEach(frame -> send(far, frame));
        sh("ip link set %1$s down; ip link set %1$s up", cable.near());
        frames.forEach(frame -> assertThat(next(near)).isEqualTo(frame));
    }

    @Test
    void oversizedFramesAreReportedNeverCut() {
        assertThat(far.send(frame(1600, 0, ""), 1600)).isFalse();
        sh("ip link set %s mtu 9000; ip link set %s mtu 9000", cable.near(), cable.far());
        send(far, frame(4000, 1, ""));
        assertThat(Traffic.awaitLength(near, new byte[Frame.MAX_LENGTH])).isEqualTo(Port.OVERSIZED);
        assertCrosses(far, near, frame(1514, 2, ""));
    }

    @Test
    void silentLinkCanBeWokenAndClosedUnderItsUsers() {
        Traffic.assertWakes(near);
        Traffic.assertWaits(near);
        AtomicBoolean running = new AtomicBoolean(true);
        near.wake();
        Thread receiver = Traffic.receiver(near, running::get, new AtomicInteger());
        CompletableFuture<Void> sender = CompletableFuture.runAsync(() -> {
            while (near.send(frame(0), 150)) {
                near.wake();
            }
        });
        next(far);
        near.close();
        sender.join();
        running.set(false);
        await(() -> !receiver.isAlive());
        assertThat(near.receive(new byte[Frame.MAX_LENGTH])).isZero();
        assertThat(sh("ip -d link show %s", cable.near())).contains("promiscuity 0");
    }

    @Test
    void firstFramesAfterAFlapGetThrough() {
        sh("ip link set %1$s down; ip link set %1$s up", cable.near());
        cable.awaitCarrier();
        assertCrosses(near, far, frame(1));
        assertCrosses(far, near, frame(2));
        cable.close();
        Traffic.assertWaits(near);
        assertThat(near.send(frame(3), 150)).isFalse();
    }

    @Test
    void urgentFrameOvertakesAFullQueueWhichNeverBlocks() {
        // The bucket lets one frame by and then next to nothing, until it is widened.
        sh(
                "ip link set %1$s txqueuelen 50; tc qdisc add dev %1$s root handle 1: tbf rate 8bit burst 1600 limit 1600;"
                        + " tc qdisc add dev %1$s parent 1:1 pfifo_fast",
                cable.near());
        byte[] bulk = Traffic.bulk(1514, 0);
        await(() -> IntStream.range(0, 100).anyMatch(_ -> !near.send(bulk, bulk.length)));
        byte[] trip = frame(150, 1, "");
        send(near, trip);
        sh("tc qdisc change dev %1$s root handle 1: tbf rate 1gbit burst 100k limit 100k", cable.near());
        send(near, frame(150, 2, "81008000"));
        assertThat(List.of(next(far), next(far), next(far), next(far), next(far)))
                .contains(trip);
    }

    @Test
    void loopbackReturnsItsOwnFramesOnceAndNothingElse() {
        try (Port loop = Ports.loopback(capture)) {
            byte[] stranger = frame(0);
            stranger[11]++;
            for (int i = 0; i < 1_000; i++) {
                send(loop, stranger);
                assertCrosses(loop, loop, frame(60 + i, i, i % 2 == 0 ? "" : "81008000"));
            }
            try (SocketPort otherInstance =
                    Ports.open(Link.find("lo").orElseThrow(), capture, new Hearing.Arrivals())) {
                assertThat(otherInstance.send(frame(1), 150)).isTrue();
            }
            assertCrosses(loop, loop, frame(1514, 2, ""));
            Traffic.assertWakes(loop);
        }
    }

    @Test
    void warmPortAllocatesNothing() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        byte[][] frames = {frame(0), frame(1514, 1, "81008000")};
        byte[] buffer = new byte[Frame.MAX_LENGTH];
        await(() -> {
            long before = threads.getCurrentThreadAllocatedBytes();
            int received = 0;
            for (int i = 0; i < 2_000; i++) {
                far.send(frames[i % 2], frames[i % 2].length);
                received += Integer.signum(near.receive(buffer));
                near.wake();
                received += Integer.signum(near.receive(buffer));
            }
            return threads.getCurrentThreadAllocatedBytes() == before && received == 2_000;
        });
    }
}
