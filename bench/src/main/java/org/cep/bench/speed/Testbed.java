package org.cep.bench.speed;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.cep.appliance.port.Capture;
import org.cep.appliance.port.Port;
import org.cep.appliance.port.Ports;
import org.cep.appliance.tuning.Scheduling;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.BoxSettings;
import org.cep.bench.lab.Daemon;
import org.cep.bench.lab.DataPath;
import org.cep.bench.lab.Host;
import org.cep.bench.lab.Invocation;
import org.cep.bench.lab.Lab;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.wire.Endpoint;

/** A lab of two boxes, with something on them that carries frames from the near device to the far one and back. */
final class Testbed implements AutoCloseable {
    /** Longer than a CEP takes to notice an algorithm that it has not rehearsed. */
    private static final Duration AFTER_RELOAD = Duration.ofMillis(400);

    private static final Duration AFTER_TRAFFIC = Duration.ofMillis(100);
    private static final int UDP_PORT = 61852;

    final Lab lab = Lab.open();
    final Box near;
    final Box far;
    private final Map<Box, Host> hosts = new HashMap<>();
    private final List<Daemon> tunnels = new ArrayList<>();

    private Testbed(BoxSettings settings, Consumer<Testbed> install) {
        try {
            near = lab.addBox("near", settings);
            far = lab.addBox("far", settings);
            install.accept(this);
        } catch (RuntimeException e) {
            lab.close();
            throw e;
        }
    }

    static Testbed with(Baseline baseline) {
        return new Testbed(
                BoxSettings.DEFAULT, testbed -> testbed.tunnels.addAll(baseline.install(testbed.near, testbed.far)));
    }

    static Testbed with(BoxSettings settings, DataPath path) {
        return new Testbed(settings.withPath(path), testbed -> {
            testbed.lab.protect();
            if (path == DataPath.KERNEL) {
                testbed.boxes().forEach(Box::requireKernelPath);
            }
        });
    }

    static boolean installed(String program) {
        return Invocation.of("sh", "-c", "command -v " + program).attempt().exitCode() == 0;
    }

    List<Box> boxes() {
        return List.of(near, far);
    }

    void switchTo(FrameAlgorithm algorithm) {
        if (!near.settings().algorithm().equals(algorithm.name())) {
            boxes().forEach(box -> new Admin(box).replaceKeys(box.settings().withAlgorithm(algorithm.name())));
            CompilerWait.await(javaProcesses(), AFTER_RELOAD);
        }
    }

    /** Gives them a CEP's priority where that is allowed. They lack its budget, so the load must be light. */
    void makeTunnelsRealTime() {
        tunnels.forEach(tunnel -> Invocation.of("chrt", "--fifo", "--pid", Scheduling.USUAL_PRIORITY, tunnel.pid())
                .attempt());
    }

    /** Waits until neither the CEPs nor this process are compiling. */
    void settle() {
        CompilerWait.await(javaProcesses(), AFTER_TRAFFIC);
    }

    /** The port of the device behind a box. */
    Port openDevice(Box box) {
        Host host = hosts.get(box);
        return host == null
                ? Ports.open(box.deviceCable().outerEnd(), Capture.AF_PACKET)
                : Kernel.openOn(host, () -> Ports.open("eth0", Capture.AF_PACKET));
    }

    /** A UDP socket of the device behind a box: the far one listens, and the near one talks to it. */
    Wire openUdp(Box box) {
        if (hosts.isEmpty()) {
            hosts.put(near, near.attachDeviceHost("203.0.113.1/24"));
            hosts.put(far, far.attachDeviceHost("203.0.113.2/24"));
        }
        Endpoint mirror = new Endpoint("203.0.113.2", UDP_PORT);
        return Kernel.openOn(
                requireNonNull(hosts.get(box)), () -> box.equals(far) ? UdpWire.at(mirror) : UdpWire.to(mirror));
    }

    private List<Long> javaProcesses() {
        return Stream.concat(
                        Stream.of(ProcessHandle.current().pid()),
                        boxes().stream().map(Box::daemon).filter(Daemon::alive).map(Daemon::pid))
                .toList();
    }

    @Override
    public void close() {
        lab.close();
    }
}
