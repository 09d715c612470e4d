package org.cep.appliance.run;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.cep.appliance.port.PortState;
import org.cep.appliance.status.DropAlarms;
import org.cep.appliance.status.Status;
import org.cep.core.control.Journal;
import org.cep.core.control.Misplacement;
import org.cep.core.datapath.Bridge;
import org.cep.core.meter.AttackWatch;
import org.cep.core.meter.Flow;
import org.cep.core.meter.Meters;
import org.cep.core.meter.PublisherWatch;
import org.cep.core.meter.StreamWatch;
import org.cep.core.table.ForwardingTable;

/** Turns the data threads' counters into streams and alarms, for whichever thread wants a status. */
final class TrafficMonitor {
    private final Bridge bridge;
    private final Consumer<Bridge> kernelReport;
    private final Supplier<String> whyNoKernelPath;
    private final StreamWatch outbound;
    private final StreamWatch inbound;
    private final List<Meters> meters;
    private final PublisherWatch publishers;
    private final PlacementWatch placement = new PlacementWatch();
    private final AttackWatch attacks;
    private final DropAlarms dropAlarms = new DropAlarms();

    /** @param kernelReport adds to the bridge's counts and meters those of the kernel path */
    TrafficMonitor(Bridge bridge, Consumer<Bridge> kernelReport, Supplier<String> whyNoKernelPath) {
        this.kernelReport = kernelReport;
        this.whyNoKernelPath = whyNoKernelPath;
        this.bridge = bridge;
        meters = List.of(bridge.outbound().meters(), bridge.inbound().meters());
        outbound = new StreamWatch(meters.getFirst(), true);
        inbound = new StreamWatch(meters.getLast(), false);
        publishers = new PublisherWatch(meters.getFirst(), meters.getLast());
        attacks = new AttackWatch(bridge.outbound().samples(), bridge.inbound().samples());
    }

    synchronized Status.Traffic observe(List<PortState> ports, long nowNanos) {
        kernelReport.accept(bridge);
        PublisherWatch.Observation seen = publishers.observe(bridge.snapshots().table(), nowNanos);
        List<Flow> flows = flows(false, nowNanos);
        return new Status.Traffic(
                flows,
                meters.stream().mapToLong(Meters::unmetered).sum(),
                Stream.of(
                                placement.observe(bridge, nowNanos).flatMap(Misplacement::alarm).stream(),
                                attacks.observe(bridge.snapshots().table(), flows, nowNanos).stream(),
                                dropAlarms.observe(bridge, ports, nowNanos).stream(),
                                seen.alarms().stream())
                        .flatMap(Function.identity())
                        .toList(),
                seen.claims(),
                whyNoKernelPath.get());
    }

    synchronized Optional<Misplacement> misplacement(long nowNanos) {
        kernelReport.accept(bridge);
        return placement.observe(bridge, nowNanos);
    }

    synchronized List<Journal.Sample> attackSamples() {
        return attacks.samples();
    }

    synchronized void forgetSilent(long nowNanos) {
        kernelReport.accept(bridge);
        flows(true, nowNanos);
    }

    private List<Flow> flows(boolean forget, long nowNanos) {
        ForwardingTable table = bridge.snapshots().table();
        return Stream.of(outbound, inbound)
                .flatMap(watch -> watch.observe(table, forget, nowNanos).stream())
                .toList();
    }
}
