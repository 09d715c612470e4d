package org.cep.authority.policy;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.core.bypass.Side;
import org.cep.core.control.Misplacement;
import org.cep.core.control.Traffic;
import org.cep.core.control.TrafficReport;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Lan;
import org.cep.core.frame.MacAddress;

/** What the CEPs of one bus report: where each device really is, and what it sends. No stage changes that. */
final class SeenTraffic {
    /** What is the same at the sender's CEP and at the receivers'. */
    private record Key(MacAddress source, MacAddress destination, int etherType, int appId, String name) {
        static Key of(Traffic traffic) {
            return new Key(
                    traffic.source(), traffic.destination(), traffic.etherType(), traffic.appId(), traffic.name());
        }
    }

    private final Directory directory;
    private final Map<Long, TrafficReport> reports;
    private final Map<Long, Misplacement> misplacements = new HashMap<>();
    private final Map<Map.Entry<Lan, Key>, Binding> senders = new HashMap<>();
    private final Map<Map.Entry<Lan, MacAddress>, Binding> places = new HashMap<>();
    private final Set<MacAddress> cepHosts = new HashSet<>();
    private final SortedSet<MacAddress> bareHosts = new TreeSet<>();

    /** @param reports by CEP id; those that did not answer are missing */
    SeenTraffic(Directory directory, Map<Long, TrafficReport> reports) {
        this.directory = directory;
        this.reports = reports;
        Set<String> controlAddresses = directory.bindings().stream()
                .map(cep -> cep.control().address().getHostAddress())
                .collect(Collectors.toSet());
        for (Binding cep : directory.bindings()) {
            report(cep)
                    .flatMap(report -> Misplacement.of(cep, directory, report))
                    .ifPresent(found -> misplacements.put(cep.cepId(), found));
            for (Traffic traffic : all(cep)) {
                if (controlAddresses.contains(traffic.farHost()) && traffic.port() == Side.BUS) {
                    cepHosts.add(traffic.source());
                }
                if (traffic.port() == Side.BUS) {
                    bareHosts.add(traffic.source());
                } else if (!is(cep, Misplacement.Kind.PORTS_SWAPPED)) {
                    boolean bound = cep.devices().contains(traffic.source());
                    for (Lan lan : lansOf(cep)) {
                        senders.merge(Map.entry(lan, Key.of(traffic)), cep, (earlier, own) -> bound ? own : earlier);
                        places.merge(Map.entry(lan, traffic.source()), cep, (earlier, own) -> bound ? own : earlier);
                    }
                }
            }
        }
        bareHosts.removeIf(host -> cepHosts.contains(host)
                || places.containsKey(Map.entry(Lan.A, host))
                || places.containsKey(Map.entry(Lan.B, host))
                || directory.byDevice(host).isPresent());
    }

    /** A bus without PRP counts as two LANs that are alike. */
    static List<Lan> lansOf(Binding cep) {
        return cep.lan() == Lan.BOTH ? List.of(Lan.A, Lan.B) : List.of(cep.lan());
    }

    Optional<TrafficReport> report(Binding cep) {
        return Optional.ofNullable(reports.get(cep.cepId()));
    }

    /** Each kind of frame that the CEP's device sends or may want, with its latest fate. */
    List<Traffic> at(Binding cep) {
        Map<List<Object>, Traffic> latest = new LinkedHashMap<>();
        // Turned round, it hears the bus on its device port, with what a switch floods to the hosts there.
        Set<MacAddress> others = all(cep).stream()
                .filter(traffic -> traffic.port() == Side.DEVICE && is(cep, Misplacement.Kind.PORTS_SWAPPED))
                .map(Traffic::source)
                .collect(Collectors.toSet());
        for (Traffic traffic : all(cep)) {
            if (traffic.port() == Side.DEVICE ? !others.contains(traffic.destination()) : mayBeWanted(traffic, cep)) {
                latest.merge(
                        List.of(traffic.port(), Key.of(traffic)),
                        traffic,
                        (one, other) -> one.quietMillis() <= other.quietMillis() ? one : other);
            }
        }
        return List.copyOf(latest.values());
    }

    /** The id of the CEP that takes these frames to LAN A or B. One that did not answer is taken to be in its place. */
    Optional<Long> sender(Traffic traffic, Lan lan) {
        return Optional.ofNullable(senders.get(Map.entry(lan, Key.of(traffic))))
                .or(() -> directory
                        .byDevice(traffic.source(), lan)
                        .filter(cep -> report(cep).isEmpty()))
                .map(Binding::cepId);
    }

    /** The CEPs whose device ports hear this address: one for each LAN of the CEP that asks, at most. */
    List<Binding> inFrontOf(MacAddress device, Binding from) {
        return lansOf(from).stream()
                .flatMap(lan -> Stream.ofNullable(places.get(Map.entry(lan, device))))
                .distinct()
                .toList();
    }

    Optional<Misplacement> misplacement(Binding cep) {
        return Optional.ofNullable(misplacements.get(cep.cepId()));
    }

    boolean is(Binding cep, Misplacement.Kind kind) {
        return misplacement(cep).filter(found -> found.kind() == kind).isPresent();
    }

    /** The addresses on the bus that are neither a CEP's nor behind one. */
    SortedSet<MacAddress> bareHosts() {
        return bareHosts;
    }

    /** A switch floods some unicast that is for others, and the CEPs' own hosts broadcast too. */
    private boolean mayBeWanted(Traffic traffic, Binding cep) {
        if (is(cep, Misplacement.Kind.NOT_IN_CABLE) && cep.devices().contains(traffic.source())) {
            return false;
        }
        if (traffic.isMulticast()) {
            return traffic.stream().isPresent() || !cepHosts.contains(traffic.source());
        }
        return cep.devices().contains(traffic.destination())
                || is(cep, Misplacement.Kind.PORTS_SWAPPED)
                || inFrontOf(traffic.destination(), cep).contains(cep);
    }

    private List<Traffic> all(Binding cep) {
        return report(cep).map(TrafficReport::traffic).orElse(List.of());
    }
}
