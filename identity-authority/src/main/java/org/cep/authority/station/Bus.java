package org.cep.authority.station;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.cep.authority.server.SessionState;
import org.cep.authority.station.Delivery.End;
import org.cep.core.control.Health.Flow;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Stage;
import org.jspecify.annotations.Nullable;

/** One bus at one moment. For one thread at a time. */
public final class Bus {
    /** A CEP's part in one stream. One that is outside the policy has the id 0, and goes by its name. */
    private record Part(long cepId, boolean sending, long stream, String name) {
        static Part of(CepHealth health, Flow flow) {
            return new Part(
                    health.binding().cepId(), flow.sending(), flow.stream(), flow.stream() == 0 ? flow.name() : "");
        }
    }

    private final Directory directory;
    private final Map<Long, CepHealth> healths = new LinkedHashMap<>();
    private @Nullable List<Delivery> deliveries;

    private Bus(Directory directory, Map<Long, SessionState> presences, long nowNanos) {
        this.directory = directory;
        for (Binding binding : directory.bindings()) {
            Optional<SessionState> presence = Optional.ofNullable(presences.get(binding.cepId()));
            healths.put(binding.cepId(), new CepHealth(binding, presence, directory.serial(), nowNanos));
        }
    }

    static List<Bus> of(StationSnapshot survey) {
        Map<Long, SessionState> byCepId = new HashMap<>();
        survey.presences().forEach(presence -> byCepId.put(presence.cepId(), presence));
        return survey.directories().stream()
                .sorted(Comparator.comparing(Directory::bus))
                .map(directory -> new Bus(directory, byCepId, survey.nowNanos()))
                .toList();
    }

    public String name() {
        return directory.bus();
    }

    public Directory directory() {
        return directory;
    }

    /** By name. */
    public Collection<CepHealth> ceps() {
        return healths.values();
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
        ceps().forEach(health -> health.flows().forEach(flow -> flows.put(Part.of(health, flow), flow)));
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
                cep.map(binding -> healths.get(binding.cepId())),
                cep.map(binding -> flows.get(new Part(binding.cepId(), sending, stream, ""))));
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
        return ceps().stream().flatMap(health -> {
            List<String> ieds = health.binding().role().ieds();
            String ied = ieds.size() == 1 ? ieds.getFirst() : health.name();
            return health.flows().stream()
                    .filter(flow -> flow.stream() == 0 && flow.sending() == sending)
                    .map(flow -> new End(ied, false, Optional.of(health), Optional.of(flow)));
        });
    }
}
