package org.cep.appliance.run;

import java.security.SecureRandom;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.cep.appliance.config.Config;
import org.cep.appliance.kernel.Offload;
import org.cep.appliance.port.ArrivalClock;
import org.cep.appliance.port.FrameSource;
import org.cep.appliance.port.PortPair;
import org.cep.appliance.port.PortState;
import org.cep.appliance.tuning.RealTime;
import org.cep.appliance.tuning.RealTimeBudget;
import org.cep.appliance.tuning.Scheduling;
import org.cep.appliance.tuning.ThreadCores;
import org.cep.appliance.tuning.Tuning;
import org.cep.core.alarm.Alarm;
import org.cep.core.datapath.Bridge;
import org.cep.core.datapath.SignatureQueue;
import org.cep.core.wire.Problem;
import org.cep.host.linux.KernelClock;

/** The ports, the bridge between them, and the threads that move frames. They last as long as the process. */
final class DataPlane {

    private static final int DATA_STALL_SECONDS = 3;
    private static final int WORKER_STALL_SECONDS = 10;
    private static final int PORT_CHECK_MILLIS = 50;

    private final PortPair ports;
    private final Bridge bridge;

    private final TrafficMonitor monitor;
    private final Worker signer = new Worker();
    private final Worker verifier = new Worker();
    private final Offload offload;
    private final Tuning tuning;

    // Made before the ports open, so that they can tell the age of the first frames too.
    private final ArrivalClock deviceArrivals = new ArrivalClock();
    private final ArrivalClock busArrivals = new ArrivalClock();

    private volatile RealTime realTime = RealTime.OFF;

    DataPlane(Config config, Offload offload, SecureRandom random, Consumer<String> log) {
        tuning = config.tuning();
        this.offload = offload;
        ports = PortPair.open(config.ports(), offload.hearing(), log);
        offload.followPorts(ports::adapter);
        bridge = Bridge.between(
                ports.device(),
                ports.bus(),
                new SignatureQueue(signer, ports.device()::wake),
                new SignatureQueue(verifier, ports.bus()::wake),
                offload.handOver(),
                random);
        monitor = new TrafficMonitor(bridge, offload::report, offload::whyOff);
        describeBus();
    }

    void start(Watchdog watchdog) {
        var outbound = new ForwardingLoop.Lane(bridge.outbound(), deviceArrivals);
        var inbound = new ForwardingLoop.Lane(bridge.inbound(), busArrivals);
        if (tuning.sharesLoop(Runtime.getRuntime().availableProcessors())) {
            forwardingLoop("frames", 0, ports.frameSource(), List.of(outbound, inbound), watchdog);
        } else {
            forwardingLoop("outbound", 0, ports.device().frameSource(), List.of(outbound), watchdog);
            forwardingLoop("inbound", 1, ports.bus().frameSource(), List.of(inbound), watchdog);
        }
        work("signer", signer, watchdog);
        work("verifier", verifier, watchdog);
        Threads.every("ports", PORT_CHECK_MILLIS, () -> {
            ports.hear(offload.hearing());
            ports.check();
            describeBus();
            offload.followPorts(ports::adapter);
        });
        Threads.every("kernel-path", PORT_CHECK_MILLIS, () -> offload.attend(bridge));
    }

    Bridge bridge() {
        return bridge;
    }

    TrafficMonitor monitor() {
        return monitor;
    }

    /** Known once the threads have started. */
    RealTime realTime() {
        return realTime;
    }

    List<PortState> portStates() {
        return List.of(ports.deviceState(), ports.busState());
    }

    Stream<Alarm> alarms() {
        return Stream.concat(alarm(ports.deviceState(), Alarm.DEVICE_PORT), alarm(ports.busState(), Alarm.BUS_PORT));
    }

    private static Stream<Alarm> alarm(PortState state, String side) {
        return Stream.of(state)
                .filter(port -> !port.open() || !port.carrier())
                .map(port -> new Alarm(
                                Alarm.Kind.PORT_DOWN,
                                port.name()
                                        + (port.heldDown()
                                                ? " is held down while the bus is lost"
                                                : port.open() ? " has no link" : " is missing or down"))
                        .about(side));
    }

    private void forwardingLoop(
            String name, int index, FrameSource frameSource, List<ForwardingLoop.Lane> lanes, Watchdog watchdog) {
        var loop = new ForwardingLoop(lanes, tuning.spinAfterFrame());
        int priority = dataThread(name, index, new DataThread(loop, frameSource), 0, watchdog);
        if (tuning.waitsOnTwoCores(priority, Runtime.getRuntime().availableProcessors())) {
            dataThread(name + "-2", index, new DataThread(loop, frameSource.another()), 1, watchdog);
        }
        realTime = RealTime.of(tuning, priority);
    }

    /** Returns the real-time priority that the thread got, or 0. */
    private int dataThread(String name, int index, DataThread thread, int half, Watchdog watchdog) {
        int cores = Runtime.getRuntime().availableProcessors();
        CompletableFuture<Integer> granted = new CompletableFuture<>();
        Threads.start(name, () -> {
            int priority;
            try {
                priority = Scheduling.apply(tuning, index);
            } catch (Problem refused) {
                granted.completeExceptionally(refused);
                return;
            }
            ThreadCores threadCores =
                    tuning.waitsOnTwoCores(priority, cores) ? ThreadCores.onHalf(half) : ThreadCores.UNCHANGED;
            granted.complete(priority);
            thread.run(new RealTimeBudget(priority, KernelClock.rawNanos()), threadCores);
        });
        watchdog.watch(name, thread::turns, DATA_STALL_SECONDS);
        try {
            return granted.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof Problem refused ? refused : e;
        }
    }

    private static void work(String name, Worker worker, Watchdog watchdog) {
        Threads.start(name, () -> {
            Scheduling.favour();
            worker.run();
        });
        watchdog.watch(name, worker::turns, WORKER_STALL_SECONDS);
    }

    private void describeBus() {
        PortState bus = ports.busState();
        bridge.snapshots().setBusPort(bus.mtu(), bus.address());
    }
}
