package org.cep.appliance.kernel;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.cep.appliance.port.Port;
import org.cep.core.bypass.Action;
import org.cep.core.bypass.Field;
import org.cep.core.bypass.Match;
import org.cep.core.bypass.Rule;
import org.cep.core.bypass.Rules;
import org.cep.core.bypass.Side;
import org.cep.core.crypto.Algorithms;
import org.cep.core.datapath.KernelPath;
import org.cep.core.envelope.FrameSequence;
import org.cep.core.envelope.TrafficKey;
import org.cep.core.frame.Frame;
import org.cep.core.wire.Words;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/**
 * Feeds the same tables and frames to a CEP with only the Java path and to one with the kernel path, and demands the same
 * bytes and counters after each frame. The property {@code cep.seeds} asks for more stations.
 */
@ResourceLock(KernelHost.PORTS)
class DifferentialIT {
    private static final int STATIONS = Integer.getInteger("cep.seeds", 60);
    private static final int STEPS = 250;
    private static final long START_NANOS = 1_000_000_000;
    private static final Rule EXCEPTION =
            new Rule("exception", Set.of(Side.BUS), Action.BYPASS_AS_SIMULATED, Match.is(Field.PDU_SIMULATED, 1));

    /** How frames reach the second CEP. */
    private enum Way {
        /** By BPF_PROG_TEST_RUN. */
        TEST_RUN,
        /** Through a veth, which takes the outer VLAN tag out of the frame. */
        WIRE,
        /** Some keys are the process's, and some frames reach it first, as when they must wait their turn. */
        BOTH_PATHS
    }

    private final KernelHost host = new KernelHost();
    private final Map<Side, Port> far =
            Map.of(Side.DEVICE, KernelHost.far(Side.DEVICE), Side.BUS, KernelHost.far(Side.BUS));
    private final KernelState kernel = new KernelState(
            host.pins(), Pins.builtInObject(), SeededStation.OWN_CEP, Algorithms.standard(), START_NANOS);
    private final Words referenceCounter = Words.ofLength(1);
    private final ComparedCep reference =
            new ComparedCep(KernelPath.none(), new FrameSequence(START_NANOS, referenceCounter));
    private final ComparedCep offloaded =
            new ComparedCep(kernel.handOver(), kernel.adopted().sequence());
    private final SplittableRandom random = new SplittableRandom(14);
    private final SeededFrames frames = new SeededFrames(61850);
    private final byte[] buffer = new byte[Frame.MAX_LENGTH];
    private long nowNanos = START_NANOS;

    DifferentialIT() throws IOException {}

    @AfterEach
    void unplug() throws IOException {
        far.values().forEach(Port::close);
        host.close();
    }

    @Test
    void bothPathsGiveTheSameBytesVerdictsAndCounts() {
        pass(0);
        for (Side side : Side.values()) {
            new IngressFilter(KernelHost.near(side).index()).attach(kernel.program(), "a test port");
        }
        for (int seed = 0; seed < STATIONS; seed++) {
            if (seed == STATIONS - 1) {
                referenceCounter.set(0, (1L << 48) - 20);
                kernel.shared().set(Layout.COUNTER, (1L << 48) - 20);
            }
            play(seed, Way.values()[seed % Way.values().length]);
        }
        assertThat(Layout.VERDICTS)
                .allSatisfy(verdict -> assertThat(reference.bridge.count(verdict))
                        .as("%s", verdict)
                        .isPositive());
        for (Port port : far.values()) {
            port.wake();
            assertThat(port.receive(buffer)).as("a frame left over").isZero();
        }
    }

    private void play(int seed, Way way) {
        long start = nowNanos;
        long exceptionEnd = start + 300_000_000;
        Rules rules = install(seed, way == Way.BOTH_PATHS, exceptionEnd);
        for (int step = 0; step < STEPS; step++) {
            pass(random.nextInt(100) == 0 ? 200_000_000 : random.nextInt(1, 4) * 1_000_000);
            if (nowNanos >= exceptionEnd) {
                // The kernel is not told: it must end the exception by itself.
                Stream.of(reference, offloaded)
                        .forEach(cep -> cep.bridge.snapshots().setRules(rules));
            }
            String place = "station " + seed + " " + way + ", step " + step;
            compare(Side.DEVICE, frames.fromDevice(), way, place);
            frames.fromBus(reference.station(), nowNanos - start, way != Way.BOTH_PATHS)
                    .forEach(frame -> compare(Side.BUS, frame, way, place));
        }
        kernel.counts().readMetersAndSamples(offloaded.bridge);
        assertThat(offloaded.meters(nowNanos)).as("meters of station %d", seed).isEqualTo(reference.meters(nowNanos));
        for (int i = 0; i < 3; i++) {
            pass(200_000_000);
        }
    }

    /** Returns the rules as they are once the exception has ended. */
    private Rules install(int seed, boolean mixed, long exceptionEnd) {
        reference.nextStation(seed, mixed, nowNanos);
        List<TrafficKey> retired = offloaded.nextStation(seed, mixed, nowNanos);
        SeededStation station = offloaded.station();
        Rules all = Rules.of(Stream.concat(Stream.of(EXCEPTION), station.rules.list().stream())
                .toList());
        kernel.setPort(Side.DEVICE, KernelHost.near(Side.DEVICE).index(), station.deviceMtu, 0);
        kernel.setPort(Side.BUS, KernelHost.near(Side.BUS).index(), station.busMtu, Disguises.HOST);

        kernel.replace(
                all,
                Map.of(EXCEPTION.name(), exceptionEnd),
                offloaded.bridge.snapshots().rules());
        kernel.replace(station.table, retired, () -> {});
        for (ComparedCep cep : List.of(reference, offloaded)) {
            cep.bridge.snapshots().setTable(cep.station().table);
            cep.bridge.snapshots().setRules(all);
        }
        return station.rules;
    }

    private void pass(long nanos) {
        nowNanos += nanos;
        kernel.attendAt(nowNanos);
        Stream.of(reference, offloaded)
                .forEach(cep -> Stream.of(Side.values())
                        .forEach(side -> cep.bridge.from(side).idle(nowNanos)));
    }

    private void compare(Side side, byte[] frame, Way way, String place) {
        reference.process(side, frame, nowNanos);
        if (way == Way.WIRE && frame.length >= Frame.HEADER) {
            sendAndAwait(side, frame);
        } else if ((way == Way.BOTH_PATHS && random.nextInt(4) == 0)
                || kernel.areas().run(side, frame, frame.length, 0, false) == Layout.FOR_PROCESS) {
            assertThat(way).isEqualTo(Way.BOTH_PATHS);
            offloaded.process(side, frame, nowNanos);
        }
        kernel.drainCounters(offloaded.bridge);
        Supplier<String> what =
                () -> place + ", from the " + side + ": " + HexFormat.of().formatHex(frame);
        assertThat(offloaded.counters()).as(what).isEqualTo(reference.counters());
        Port exit = requireNonNull(far.get(side == Side.BUS ? Side.DEVICE : Side.BUS));
        for (int lulls = 0; offloaded.sent.size() < reference.sent.size() && lulls < 50; ) {
            int length = exit.receive(buffer);
            lulls += length > 0 && offloaded.sent.add(HexFormat.of().formatHex(buffer, 0, length)) ? 0 : 1;
        }
        assertThat(offloaded.sent).as(what).isEqualTo(reference.sent);
        offloaded.sent.clear();
        reference.sent.clear();
    }

    private void sendAndAwait(Side side, byte[] frame) {
        long before = kernel.areas().framesFinished();
        assertThat(requireNonNull(far.get(side)).send(frame, frame.length)).isTrue();
        for (int waits = 0; kernel.areas().framesFinished() == before && waits < 10_000; waits++) {
            LockSupport.parkNanos(1_000_000);
        }
    }
}
