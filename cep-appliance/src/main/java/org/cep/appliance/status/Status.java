package org.cep.appliance.status;

import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.appliance.config.EffectiveConfig;
import org.cep.appliance.port.PortState;
import org.cep.appliance.tuning.RealTime;
import org.cep.core.alarm.Alarm;
import org.cep.core.control.Health;
import org.cep.core.control.Membership;
import org.cep.core.datapath.Bridge;
import org.cep.core.datapath.VerdictCounts;
import org.cep.core.directory.Directory;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Passed;
import org.cep.core.envelope.SealingKey;
import org.cep.core.frame.MacAddress;
import org.cep.core.keying.KeyingStatus;
import org.cep.core.meter.Flow;
import org.cep.core.plan.Mode;
import org.cep.core.plan.Scope;
import org.cep.core.table.ForwardingTable;
import org.cep.core.table.Route;
import org.cep.core.table.StreamRow;
import org.cep.host.cli.Program;
import org.cep.host.net.Reply;

/**
 * A running CEP at one moment.
 *
 * @param spared what enforcing would have dropped
 * @param whyNoKernelPath empty if there is one
 */
public record Status(
        Membership membership,
        boolean warm,
        RealTime realTime,
        KeyingStatus keying,
        List<PortState> ports,
        Map<String, Long> frames,
        List<Dropped> dropped,
        List<Dropped> spared,
        ForwardingTable table,
        Map<String, Long> ruleHits,
        List<StreamStatus> flows,
        List<Health.Claim> claims,
        String whyNoKernelPath,
        List<Alarm> alarms,
        EffectiveConfig settings) {
    static final String RELEASE = new Program().getVersion()[0];

    /** What the meters show, and the alarms that come from counters. */
    public record Traffic(
            List<Flow> flows, long unmetered, List<Alarm> alarms, List<Health.Claim> claims, String whyNoKernelPath) {}

    /** The frames dropped for one reason, in either direction. */
    public record Dropped(Drop reason, long count, Optional<MacAddress> lastSource) {}

    /** The ports are the device's and then the bus's. */
    public static Status of(
            Membership membership,
            boolean warm,
            RealTime realTime,
            KeyingStatus keying,
            Directory directory,
            Bridge bridge,
            List<PortState> ports,
            Traffic traffic,
            List<Alarm> alarms,
            EffectiveConfig settings) {
        ForwardingTable table = bridge.snapshots().table();
        Diagnosis diagnosis = new Diagnosis(table, directory, keying, ports.getFirst(), ports.getLast());
        List<StreamStatus> flows = traffic.flows.stream()
                .map(diagnosis::of)
                .sorted(StreamStatus.URGENT_FIRST)
                .toList();
        VerdictCounts out = bridge.outbound().counts();
        VerdictCounts in = bridge.inbound().counts();
        Map<String, Long> frames = new LinkedHashMap<>();
        frames.put("sealed", out.count(Passed.SEALED) + out.count(Passed.TWINNED));
        frames.put("opened", in.count(Passed.OPENED));
        frames.put("bypassed-out", out.count(Passed.BYPASSED));
        frames.put("bypassed-in", in.count(Passed.BYPASSED));
        frames.put("plain-out", out.count(Passed.PLAIN) + out.count(Passed.TWINNED));
        frames.put("plain-in", in.count(Passed.PLAIN));
        frames.put("host", in.count(Passed.HOST));
        if (traffic.unmetered > 0) {
            frames.put("unmetered", traffic.unmetered);
        }
        long kernel = ports.stream().mapToLong(PortState::kernelDrops).sum();
        return new Status(
                membership,
                warm,
                realTime,
                keying,
                ports,
                frames,
                drops(in, out, kernel),
                drops(bridge.inbound().spared(), bridge.outbound().spared(), 0),
                table,
                bridge.snapshots().rules().hits(),
                flows,
                traffic.claims,
                traffic.whyNoKernelPath,
                Stream.of(
                                alarms.stream(),
                                traffic.alarms.stream(),
                                flows.stream().flatMap(flow -> flow.alarm().stream()))
                        .flatMap(Function.identity())
                        .toList(),
                settings);
    }

    private static List<Dropped> drops(VerdictCounts in, VerdictCounts out, long kernel) {
        return Arrays.stream(Drop.values())
                .map(reason -> new Dropped(
                        reason,
                        reason == Drop.KERNEL ? kernel : in.count(reason) + out.count(reason),
                        in.lastSource(reason).or(() -> out.lastSource(reason))))
                .toList();
    }

    /** The policy's streams that this CEP publishes or subscribes to, by name. */
    public List<StreamRow> streams() {
        return table.streams().rows().stream()
                .filter(stream -> stream.route() != null || stream.subscribed())
                .sorted(Comparator.comparing(stream -> stream.policy().name()))
                .toList();
    }

    /** What happens to a stream's frames now, such as {@code sealed with AES-256-GCM}. */
    public static String treatment(StreamRow stream) {
        Route route = stream.route();
        if (route == null) {
            return stream.admits().plain().isAdmitted() ? "admits plain" : "admits only sealed";
        }
        SealingKey key = route.key();
        return route.mode() + (key == null || route.mode() == Mode.PLAIN ? "" : " with " + key.algorithm());
    }

    Map<Long, String> streamNames() {
        return table.streams().rows().stream()
                .collect(Collectors.toMap(StreamRow::id, entry -> entry.policy().name(), (first, _) -> first));
    }

    /** The traffic that a key is for. */
    static String covered(Scope scope, Map<Long, String> streamNames) {
        return scope instanceof Scope.OneStream own
                ? streamNames.getOrDefault(
                        own.stream(), own.address().destination().toString())
                : scope instanceof Scope.Pair ? "unicast" : "multicast";
    }

    public boolean ready() {
        return whyNotReady().isEmpty();
    }

    /** Empty when the CEP is ready. */
    public String whyNotReady() {
        List<String> unkeyed = keying.peers().stream()
                .filter(peer -> !peer.sending() || !peer.receiving())
                .map(KeyingStatus.PeerStatus::name)
                .toList();
        if (!ports.stream().allMatch(PortState::open)) {
            return "a port is not open";
        }
        if (!unkeyed.isEmpty()) {
            return "no keys yet with " + String.join(", ", unkeyed.subList(0, Math.min(5, unkeyed.size())))
                    + (unkeyed.size() > 5 ? " and others" : "");
        }
        if (!keying.keyed()) {
            if (has(Alarm.Kind.REVOKED)) {
                return "revoked";
            }
            return has(Alarm.Kind.DIRECTORY_BEHIND)
                    ? "its directory is behind"
                    : "asking the authority for the directory";
        }
        return warm ? "" : "warming up";
    }

    private boolean has(Alarm.Kind kind) {
        return alarms.stream().anyMatch(alarm -> alarm.kind() == kind);
    }

    public Reply reply(Function<Status, String> format) {
        return new Reply(ready() ? 0 : 1, format.apply(this), "");
    }
}
