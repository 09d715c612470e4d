package org.cep.appliance.kernel;

import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.cep.appliance.port.Adapter;
import org.cep.appliance.port.Hearing;
import org.cep.appliance.port.PortSettings;
import org.cep.core.alarm.Alarm;
import org.cep.core.bypass.Rules;
import org.cep.core.bypass.Side;
import org.cep.core.control.TrafficReport;
import org.cep.core.crypto.Algorithms;
import org.cep.core.datapath.Bridge;
import org.cep.core.datapath.CountedRules;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.TrafficKey;
import org.cep.core.frame.Frame;
import org.cep.core.frame.QuickHash;
import org.cep.core.keying.Keying;
import org.cep.core.keys.Adopted;
import org.cep.core.keys.Attestation;
import org.cep.core.table.ForwardingTable;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Failures;
import org.cep.host.linux.KernelClock;
import org.jspecify.annotations.Nullable;

/** A running CEP's kernel path, or the reason why it has none. Any thread may call. */
public final class Offload {
    private static final int CHECKS_PER_AUDIT = 20;

    private final Path state;
    private final PortSettings ports;
    private final Consumer<String> log;
    private final HandOver handOver;
    private final Adopted adopted;
    private final Map<Side, Integer> attached = new EnumMap<>(Side.class);
    private final Map<Side, Long> unfinished = new EnumMap<>(Side.class);
    private final Map<Side, String> failures = new ConcurrentHashMap<>();
    private volatile @Nullable KernelState kernel;
    private volatile String whyOff;
    private int checks;

    private Offload(Path state, PortSettings ports, Consumer<String> log, @Nullable KernelState kernel, String whyOff) {
        this.state = state;
        this.ports = ports;
        this.log = log;
        this.kernel = kernel;
        this.whyOff = whyOff;
        handOver = kernel == null ? HandOver.withoutKernel() : kernel.handOver();
        adopted = kernel == null ? Adopted.nothing(handOver.sequence(KernelClock.rawNanos())) : kernel.adopted();
    }

    /**
     * Adopts or loads the program, and attaches it. If that fails, whatever an earlier process left is removed, and the
     * process takes every frame. Call it with the state's lock, before the ports open.
     */
    public static Offload start(
            Path state, PortSettings ports, long cepId, Algorithms algorithms, Consumer<String> log) {
        String whyOff =
                !ports.offload() ? "ports.offload is false" : Libbpf.isInstalled() ? "" : "libbpf 1 is not installed";
        if (whyOff.isEmpty()) {
            try {
                return load(state, ports, cepId, algorithms, log);
            } catch (Problem | UncheckedIOException e) {
                whyOff = Failures.describe(e);
            }
        }
        Unloading.unload(state, ports);
        log.accept("the kernel path is off, so frames stop when this process does: " + whyOff);
        return new Offload(state, ports, log, null, whyOff);
    }

    /** Whether the kernel path has this algorithm. */
    public static boolean runs(String algorithm) {
        return Layout.ALGORITHMS.contains(algorithm);
    }

    private static Offload load(
            Path state, PortSettings ports, long cepId, Algorithms algorithms, Consumer<String> log) {
        Pins pins = Pins.of(state);
        byte[] names = (ports.device() + "/" + ports.bus()).getBytes(StandardCharsets.UTF_8);
        long portNames = QuickHash.of(0, names, 0, names.length);
        boolean ours = Unloading.header(pins)
                .filter(header -> header.get(Layout.LAYOUT) == Layout.VERSION
                        && header.get(Layout.OWNER) == cepId
                        && header.get(Layout.PORT_NAMES) == portNames)
                .isPresent();
        if (!ours && Unloading.unload(state, ports)) {
            log.accept("removed a kernel path that was of another release, enrolment or pair of ports");
        }
        KernelState kernel = new KernelState(pins, Pins.builtInObject(), cepId, algorithms, KernelClock.rawNanos());
        kernel.attend();
        kernel.shared().set(Layout.OWNER, cepId);
        kernel.shared().set(Layout.PORT_NAMES, portNames);
        kernel.shared().set(Layout.LAYOUT, Layout.VERSION);
        Offload offload = new Offload(state, ports, log, kernel, "");
        for (Side side : Side.values()) {
            offload.follow(kernel, side, Adapter.find(side == Side.BUS ? ports.bus() : ports.device()), true);
            offload.unfinished.put(side, kernel.counts().takeUnfinished(side));
        }
        log.accept(ours ? "adopted the kernel path, which was forwarding meanwhile" : "the kernel path is loaded");
        return offload;
    }

    public boolean isOn() {
        return kernel != null;
    }

    /** Which frames the process is to capture. */
    public Hearing hearing() {
        KernelState running = kernel;
        return running == null ? new Hearing.Arrivals() : new Hearing.HandedOver(running.socketFilter());
    }

    /** Empty while it is on. */
    public String whyOff() {
        return whyOff;
    }

    public HandOver handOver() {
        return handOver;
    }

    public Adopted adopted() {
        return adopted;
    }

    /** Gives each table to the kernel path as well as to this output. */
    public Keying.Output before(Keying.Output output) {
        return new Keying.Output() {
            @Override
            public void tableChanged(ForwardingTable table, List<TrafficKey> retired) {
                replace(table, retired, () -> output.tableChanged(table, retired));
            }

            @Override
            public void directoryChanged(SignedDirectory directory) {
                output.directoryChanged(directory);
            }

            @Override
            public void attested(Attestation attestation) {
                output.attested(attestation);
            }

            @Override
            public TrafficReport traffic(long startedNanos, long nowNanos) {
                return output.traffic(startedNanos, nowNanos);
            }
        };
    }

    /** {@code endNanos} has, by name, when each rule with a deadline stops matching, with or without a process. */
    public synchronized void setRules(Rules rules, Map<String, Long> endNanos, CountedRules counted) {
        if (kernel != null) {
            kernel.replace(rules, endNanos, counted);
        }
    }

    /** Keeps the program's clocks, and takes in its counters. Call it every 50 ms. */
    public void attend(Bridge bridge) {
        KernelState running = kernel;
        if (running != null) {
            running.attend();

            running.drainCounters(bridge);
        }
    }

    /** Takes in all that the kernel path has noted. For the one thread at a time that observes the meters. */
    public void report(Bridge bridge) {
        KernelState running = kernel;
        unfinished.forEach((side, frames) -> bridge.from(side).counts().addFromKernel(Drop.NO_PROCESS, frames, 0));
        unfinished.clear();
        if (running != null) {
            running.drainCounters(bridge);
            running.counts().readMetersAndSamples(bridge);
        }
    }

    /** Follows the ports through changes and unplugging, and now and then sees that nobody has removed the program. */
    public synchronized void followPorts(Function<Side, Optional<Adapter>> adapters) {
        boolean audit = checks++ % CHECKS_PER_AUDIT == 0;
        for (Side side : Side.values()) {
            try {
                if (kernel != null && (audit || !failures.containsKey(side))) {
                    follow(kernel, side, adapters.apply(side), audit);
                    failures.remove(side);
                }
            } catch (Problem problem) {
                failures.put(side, String.valueOf(problem.getMessage()));
            }
        }
    }

    public Stream<Alarm> alarms() {
        return failures.values().stream().map(why -> new Alarm(Alarm.Kind.KERNEL_RULES_FAILED, why));
    }

    /** Removes the program and erases its keys. No frame crosses until the ports are told to take them all. */
    public synchronized void unload(String why) {
        if (kernel != null) {
            kernel = null;
            whyOff = why;
            failures.clear();
            Unloading.unload(state, ports);
            log.accept("the kernel path is unloaded: " + why);
        }
    }

    private synchronized void replace(ForwardingTable table, List<TrafficKey> retired, Runnable publish) {
        if (kernel == null) {
            publish.run();
        } else {
            kernel.replace(table, retired, publish);
        }
    }

    private void follow(KernelState running, Side side, Optional<Adapter> found, boolean audit) {
        Adapter port = found.orElse(null);
        if (port == null) {
            running.setPort(side, 0, Frame.MAX_LENGTH, -1);
            attached.remove(side);
            return;
        }
        running.setPort(side, port.index(), port.mtu(), port.address());
        IngressFilter filter = new IngressFilter(port.index());
        if (attached.getOrDefault(side, 0) != port.index() || (audit && !filter.isAttached())) {
            filter.attach(running.program(), port.name());
            attached.put(side, port.index());
            audit = true;
        }
        if (audit) {
            port.setPromiscuous(true);
        }
    }
}
