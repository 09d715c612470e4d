package org.cep.appliance.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.stream.IntStream;
import org.cep.appliance.port.ArrivalClock;
import org.cep.appliance.port.FrameSource;
import org.cep.appliance.tuning.RealTimeBudget;
import org.cep.appliance.tuning.Tuning;
import org.cep.core.crypto.Algorithms;
import org.cep.core.datapath.KernelPath;
import org.cep.core.datapath.Outbound;
import org.cep.core.datapath.SignatureQueue;
import org.cep.core.datapath.Snapshots;
import org.cep.core.envelope.FrameSequence;
import org.cep.core.rig.Frames;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ForwardingLoopTest {
    private static final long SOURCE = 0x0200_0000_0001L;
    private static final byte[] FRAME = Frames.of(Frames.MULTICAST, SOURCE, "0800", 100);

    private final SecureRandom random = new SecureRandom();
    private final Queue<Runnable> jobs = new ArrayDeque<>();
    private final List<String> sent = new ArrayList<>();
    private final Backlog backlog = new Backlog();
    private final RealTimeBudget budget = new RealTimeBudget(0, 0);
    private final List<Boolean> unpinned = new ArrayList<>();

    /** Two ports, with so many frames waiting at each. */
    private static final class Backlog implements FrameSource {
        final long[] waiting = new long[2];

        int sleeps;
        Runnable whileAsleep = () -> {};

        @Override
        public int look() {

            return due();
        }

        @Override
        public int await() {
            sleeps++;
            whileAsleep.run();
            return due();
        }

        @Override
        public int take(int port, byte[] frame) {
            if (waiting[port] == 0) {
                return 0;
            }
            waiting[port]--;
            System.arraycopy(FRAME, 0, frame, 0, FRAME.length);
            return FRAME.length;
        }

        @Override
        public long receivedWallNanos(int port) {
            return 0;
        }

        @Override
        public FrameSource another() {
            return this;
        }

        private int due() {
            return (waiting[0] > 0 ? 1 : 0) | (waiting[1] > 0 ? 2 : 0);
        }
    }

    private ForwardingLoop.Lane lane(String name, String algorithm) {
        Snapshots snapshots = new Snapshots();
        new WarmUpKeys(SOURCE, SOURCE + 1, FrameSequence::new, random)
                .renew(Algorithms.standard().frame(algorithm).orElseThrow(), snapshots, new Snapshots(), 0);
        var outbound = new Outbound(
                snapshots,
                (_, _) -> sent.add(name),
                new SignatureQueue(jobs::add, () -> {}),
                KernelPath.none(),
                random);
        return new ForwardingLoop.Lane(outbound, new ArrivalClock());
    }

    private ForwardingLoop forwardingLoop(String secondAlgorithm, Duration spin) {
        return new ForwardingLoop(List.of(lane("flood", "HMAC-SHA256"), lane("trip", secondAlgorithm)), spin);
    }

    private void turn(DataThread thread) {
        thread.turn(budget, unpinned::add);
    }

    @Test
    void secondThreadTakesFramesOnlyWhileTheFirstIsOutOfTheLoop() {
        ForwardingLoop loop = forwardingLoop("HMAC-SHA256", Duration.ZERO);
        DataThread first = new DataThread(loop, backlog);
        DataThread second = new DataThread(loop, backlog.another());
        backlog.waiting[0] = 2;
        turn(first);
        turn(second);
        assertThat(sent).hasSize(1);
        turn(first);
        assertThat(sent).hasSize(2);

        // The first is held up after its wait, with the frame still in the ring.
        backlog.whileAsleep = () -> {
            backlog.whileAsleep = () -> {};
            backlog.waiting[1] = 1;
            turn(second);
        };
        turn(first);
        assertThat(sent).containsExactly("flood", "flood", "trip");
    }

    @Test
    void atAHighRateOneThreadKeepsTheLoopAndMayUseAnyCore() {
        ForwardingLoop loop = forwardingLoop("HMAC-SHA256", Duration.ZERO);
        DataThread thread = new DataThread(loop, backlog);
        backlog.waiting[0] = Long.MAX_VALUE;
        while (loop.load() != LoadMeter.Load.HIGH_RATE) {
            sent.clear();
            turn(thread);
        }
        backlog.waiting[0] = 0;
        backlog.sleeps = 0;
        while (loop.load() == LoadMeter.Load.HIGH_RATE) {
            assertThat(loop.enter()).isFalse();
            turn(thread);
        }
        assertThat(backlog.sleeps).isZero();
        turn(thread);
        assertThat(backlog.sleeps).isOne();
        while (loop.load() != LoadMeter.Load.LIGHT) {
            turn(thread);
        }
        assertThat(unpinned).startsWith(true).endsWith(false);
    }

    @Test
    void loopThatIsLeftUnderLoadIsEnteredAtOnce() {
        ForwardingLoop loop = forwardingLoop("HMAC-SHA256", Duration.ZERO);
        DataThread thread = new DataThread(loop, backlog);
        backlog.waiting[0] = Long.MAX_VALUE;
        while (loop.load() == LoadMeter.Load.LIGHT) {
            turn(thread);
        }
        sent.clear();
        thread.leave();
        turn(thread);
        assertThat(sent).containsExactly("flood");
    }

    @Test
    void floodAtOnePortDelaysTheOtherByOneFrame() {
        DataThread thread = new DataThread(forwardingLoop("HMAC-SHA256", Duration.ZERO), backlog);
        backlog.waiting[0] = Long.MAX_VALUE;
        turn(thread);
        backlog.waiting[1] = 2;
        for (int i = 0; i < 3; i++) {
            turn(thread);
        }

        assertThat(sent).containsExactly("flood", "flood", "trip", "flood", "trip", "flood");
    }

    @Test
    void quietDirectionIsAttendedToDuringAFloodAtTheOther() {
        DataThread thread = new DataThread(forwardingLoop("ML-DSA-44", Duration.ZERO), backlog);
        backlog.waiting[0] = Long.MAX_VALUE;
        backlog.waiting[1] = 1;
        turn(thread);
        jobs.remove().run();

        while (!sent.contains("trip")) {
            sent.clear();
            turn(thread);
        }
        assertThat(sent).startsWith("flood").endsWith("trip");
    }

    @Test
    void threadSleepsAfterAFrameUnlessItIsToldToSpin() {
        for (Duration spin : List.of(Duration.ZERO, Tuning.BUSY_POLL)) {
            DataThread thread = new DataThread(forwardingLoop("HMAC-SHA256", spin), backlog);
            backlog.waiting[0] = 1;
            backlog.sleeps = 0;
            IntStream.range(0, 3).forEach(_ -> turn(thread));
            assertThat(backlog.sleeps).isEqualTo(spin.isZero() ? 3 : 1);
        }
    }
}
