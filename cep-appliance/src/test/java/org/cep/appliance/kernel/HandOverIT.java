package org.cep.appliance.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.cep.appliance.port.Capture;
import org.cep.appliance.port.Hearing;
import org.cep.appliance.port.Port;
import org.cep.appliance.port.PortPair;
import org.cep.appliance.port.PortSettings;
import org.cep.core.bypass.Side;
import org.cep.core.crypto.Algorithms;
import org.cep.core.envelope.TrafficKey;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.wire.Bytes;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Seeded frames come to a port whose process has its socket open, and finishes with none of them. */
@ResourceLock(KernelHost.PORTS)
class HandOverIT {
    private static final long NOW_NANOS = 1_000_000_000;
    private static final int STATIONS = 8;
    private static final int FRAMES = 200;

    @ParameterizedTest
    @EnumSource(Capture.class)
    void eachFrameTakesOnePathAndNoneOvertakesOneThatTheProcessHas(Capture capture) throws IOException {
        try (KernelHost host = new KernelHost();
                Port device = KernelHost.far(Side.DEVICE)) {
            var kernel = new KernelState(
                    host.pins(), Pins.builtInObject(), SeededStation.OWN_CEP, Algorithms.standard(), NOW_NANOS);
            var cep = new ComparedCep(kernel.handOver(), kernel.adopted().sequence());
            for (Side side : Side.values()) {
                kernel.setPort(side, KernelHost.near(side).index(), 9300, -1);
                new IngressFilter(KernelHost.near(side).index()).attach(kernel.program(), "a test port");
            }
            var settings = new PortSettings("k-device", "k-bus", capture, false);
            try (PortPair ports = PortPair.open(settings, new Hearing.HandedOver(kernel.socketFilter()), _ -> {})) {
                SeededFrames frames = new SeededFrames(61850);
                int followers = 0;
                int leftToHost = 0;
                for (int seed = 0; seed < STATIONS; seed++) {
                    // By then the earlier station's frames are written off.
                    long nowNanos = NOW_NANOS * (1 + seed);
                    kernel.attendAt(nowNanos);
                    List<TrafficKey> retired = cep.nextStation(seed, true, nowNanos);
                    kernel.replace(cep.station().table, retired, () -> {});
                    Set<Bytes> withProcess = new HashSet<>();
                    for (int i = 0; i < FRAMES; i++) {
                        byte[] frame = frames.fromDevice();
                        long judged = judged(kernel, cep);
                        if (frame.length < 60 || !device.send(frame, frame.length)) {
                            continue;
                        }
                        List<byte[]> captured = waiting(ports.device());
                        for (int waits = 0;
                                captured.isEmpty() && judged(kernel, cep) == judged && waits < 10_000;
                                waits++) {
                            LockSupport.parkNanos(1_000_000);
                            captured = waiting(ports.device());
                        }
                        assertThat(judged(kernel, cep) - judged + captured.size())
                                .as("paths taken")
                                .isOne();
                        Bytes addresses = Bytes.of(Arrays.copyOf(frame, Frame.ADDRESSES));
                        if (withProcess.contains(addresses) || !captured.isEmpty()) {
                            assertThat(captured).containsExactly(frame);
                            followers += withProcess.add(addresses) ? 0 : 1;
                            leftToHost += isStreamOrEnvelope(frame) ? 0 : 1;
                        }
                    }
                }
                assertThat(followers).isGreaterThan(100);
                assertThat(droppedByHost()).as("drops that ip link shows").isLessThanOrEqualTo(leftToHost);
            }
        }
    }

    /** As the kernel sees it, which takes out one VLAN tag. */
    private static boolean isStreamOrEnvelope(byte[] bytes) {
        Frame frame = new Frame().wrap(bytes, bytes.length);
        return frame.typeOffset() <= Frame.ADDRESSES + Frame.VLAN_TAG
                && (frame.isStream() || frame.etherType() == EtherType.ENVELOPE);
    }

    private static long droppedByHost() throws IOException {
        return Files.readAllLines(Path.of("/proc/net/dev")).stream()
                .map(line -> line.strip().split("[: ]+"))
                .filter(columns -> columns[0].equals("k-device"))
                .mapToLong(columns -> Long.parseLong(columns[4]))
                .findFirst()
                .orElseThrow();
    }

    private static long judged(KernelState kernel, ComparedCep cep) {
        kernel.drainCounters(cep.bridge);
        return Layout.VERDICTS.stream()
                .mapToLong(cep.bridge.outbound().counts()::count)
                .sum();
    }

    private static List<byte[]> waiting(Port port) {
        List<byte[]> frames = new ArrayList<>();
        byte[] buffer = new byte[Frame.MAX_LENGTH];
        while (port.frameSource().look() != 0) {
            int length = port.frameSource().take(0, buffer);
            if (length != 0) {
                frames.add(Arrays.copyOf(buffer, Math.max(0, length)));
            }
        }
        return frames;
    }
}
