package org.cep.authority.station;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.cep.authority.server.Presence;
import org.cep.authority.station.Delivery.End;
import org.cep.core.control.Health.Flow;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Stage;
import org.jspecify.annotations.Nullable;

/** One bus at one moment. For one thread at a time. */
public final class Bus {
    /** A CEP's part in one stream. One that is outside the policy has the id 0, and goes by its name. */
    private record Part(long unit, boolean sending, long stream, String name) {
        static Part of(Unit unit, Flow flow) {
            return new Part(
                    unit.binding().unit(), flow.sending(), flow.stream(), flow.stream() == 0 ? flow.name() : "");
        }
    }

    private final Directory directory;
    private final Map<Long, Unit> units = new LinkedHashMap<>();
    private @Nullable List<Delivery> deliveries;

    private Bus(Directory directory, Map<Long, Presence> presences, long nowNanos) {
        this.directory = directory;
        for (Binding binding : directory.bindings()) {
            Optional<Presence> presence = Optional.ofNullable(presences.get(binding.unit()));
            units.put(binding.unit(), new Unit(binding, presence, directory.serial(), nowNanos));
        }
    }

    static List<Bus> of(Survey survey) {
        Map<Long, Presence> byUnit = new HashMap<>();
        survey.presences().forEach(presence -> byUnit.put(presence.unit(), presence));
        return survey.directories().stream()
                .sorted(Comparator.comparing(Directory::bus))
                .map(directory -> new Bus(directory, byUnit, survey.nowNanos()))
                .toList();
    }

    public String name() {
        return directory.bus();
    }

    public Directory directory() {
        return directory;
    }

    /** By name. */
    public Collection<Unit> units() {
        return units.values();
    }

    /** Those that the policy asks for, and those outside it that are seen at both ends. Worked out on first use. */
    public List<Delivery> deliveries() {
        if (deliveries == null) {
            deliveries = Stream.concat(listed(), unlisted()).toList();
        }
        return deliveries;
    }

    private Stream<Delivery> listed() {
        Map<Part, Flow> flows = new HashMap<>();
        units().forEach(unit -> unit.flows().forEach(flow -> flows.put(Part.of(unit, flow), flow)));
        return directory.streams().stream().flatMap(stream -> {
            long id = stream.id();
            End from = end(stream.publisher(), true, id, flows);
            return stream.subscribers().stream()
                    .map(ied -> Delivery.of(stream.name(), stream.stage(), from, end(ied, false, id, flows)));
        });
    }

    private End end(String ied, boolean sending, long stream, Map<Part, Flow> flows) {
        Optional<Binding> cep = directory.byIed(ied);
        return new End(
                ied,
                directory.isRevokedIed(ied),
                cep.map(binding -> units.get(binding.unit())),
                cep.map(binding -> flows.get(new Part(binding.unit(), sending, stream, ""))));
    }

    private Stream<Delivery> unlisted() {
        Map<String, End> senders = new HashMap<>();
        unlistedEnds(true).forEach(end -> senders.put(end.flow().orElseThrow().name(), end));
        return unlistedEnds(false).flatMap(to -> {
            String name = to.flow().orElseThrow().name();
            return Stream.ofNullable(senders.get(name)).map(from -> Delivery.of(name, Stage.ENFORCE, from, to));
        });
    }

    /** Nothing says which of several IEDs is meant, so such a CEP goes by its own name. */
    private Stream<End> unlistedEnds(boolean sending) {
        return units().stream().flatMap(unit -> {
            List<String> ieds = unit.binding().role().ieds();
            String ied = ieds.size() == 1 ? ieds.getFirst() : unit.name();
            return unit.flows().stream()
                    .filter(flow -> flow.stream() == 0 && flow.sending() == sending)
                    .map(flow -> new End(ied, false, Optional.of(unit), Optional.of(flow)));
        });
    }
}
