package org.cep.appliance.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.cep.appliance.port.Intake;
import org.cep.core.crypto.Algorithms;
import org.cep.core.meter.Meters;
import org.cep.core.pipeline.Detour;
import org.cep.core.pipeline.Outbound;
import org.cep.core.pipeline.Snapshots;
import org.cep.core.rig.Frames;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PumpTest {
    private static final long SOURCE = 0x0200_0000_0001L;
    private static final byte[] FRAME = Frames.of(Frames.MULTICAST, SOURCE, "0800", 100);

    private final SecureRandom random = new SecureRandom();
    private final Queue<Runnable> jobs = new ArrayDeque<>();
    private final List<String> sent = new ArrayList<>();
    private final Backlog backlog = new Backlog();

    /** Two ports, with so many frames waiting at each. */
    private static final class Backlog implements Intake {
        final long[] waiting = new long[2];
        int looks;
        int sleeps;

        @Override
        public int look() {
            looks++;
            return due();
        }

        @Override
        public int await() {
            sleeps++;
            return due();
        }

        @Override
        public int take(int port, byte[] frame) {
            waiting[port]--;
            System.arraycopy(FRAME, 0, frame, 0, FRAME.length);
            return FRAME.length;
        }

        private int due() {
            return (waiting[0] > 0 ? 1 : 0) | (waiting[1] > 0 ? 2 : 0);
        }
    }

    private Pump.Lane lane(String name, String algorithm) {
        Snapshots snapshots = new Snapshots();
        new RehearsalKeys(SOURCE, SOURCE + 1, random)
                .renew(Algorithms.standard().frame(algorithm).orElseThrow(), snapshots, new Snapshots());
        var outbound = new Outbound(snapshots, (_, _) -> sent.add(name), new Detour(jobs::add, () -> {}), random);
        return new Pump.Lane(outbound, new Meters(snapshots));
    }

    private Pump pump(String secondAlgorithm, Duration spin) {
        return new Pump(backlog, List.of(lane("flood", "HMAC-SHA256"), lane("trip", secondAlgorithm)), spin);
    }

    @Test
    void floodAtOnePortDelaysTheOtherByOneFrame() {
        Pump pump = pump("HMAC-SHA256", Duration.ZERO);
        backlog.waiting[0] = Long.MAX_VALUE;
        pump.turn();
        backlog.waiting[1] = 2;
        for (int i = 0; i < 3; i++) {
            pump.turn();
        }

        assertThat(sent).containsExactly("flood", "flood", "trip", "flood", "trip", "flood");
    }

    @Test
    void quietDirectionIsAttendedToDuringAFloodAtTheOther() {
        Pump pump = pump("ML-DSA-44", Duration.ZERO);
        backlog.waiting[0] = Long.MAX_VALUE;
        backlog.waiting[1] = 1;
        pump.turn();
        jobs.remove().run();

        while (!sent.contains("trip")) {
            sent.clear();
            pump.turn();
        }
        assertThat(sent).startsWith("flood").endsWith("trip");
    }

    @Test
    void threadStaysAwakeAfterAFrameButNotAfterOneThatWentToAWorker() {
        Pump pump = pump("ML-DSA-44", Duration.ofMillis(1));
        backlog.waiting[0] = 2;
        pump.turn();
        pump.turn();
        backlog.waiting[1] = 1;
        pump.turn();
        assertThat(List.of(backlog.sleeps, backlog.looks)).containsExactly(1, 2);

        pump.turn();
        assertThat(List.of(backlog.sleeps, backlog.looks)).containsExactly(2, 2);
    }
}
