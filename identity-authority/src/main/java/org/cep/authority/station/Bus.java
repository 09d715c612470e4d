package org.cep.authority.station;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.authority.history.AlarmKey;
import org.cep.authority.history.AlarmRecord;
import org.cep.authority.history.Incident;
import org.cep.authority.server.SessionState;
import org.cep.authority.station.Delivery.End;
import org.cep.core.alarm.Alarm;
import org.cep.core.control.Health.Flow;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Lan;
import org.cep.core.directory.Revocation;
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
    private final Map<AlarmKey, Finding> findings = new LinkedHashMap<>();
    private final List<AlarmRecord> alarms;
    private @Nullable List<Delivery> deliveries;

    private Bus(Directory directory, StationSnapshot snapshot, Map<Long, SessionState> presences) {
        this.directory = directory;
        alarms = snapshot.alarms().stream()
                .filter(alarm -> alarm.bus().equals(name()) || alarm.bus().isEmpty())
                .toList();
        Map<String, List<Finding>> silences = EarlierSilences.byCep(alarms);
        for (Binding binding : directory.bindings()) {
            Optional<SessionState> presence = Optional.ofNullable(presences.get(binding.cepId()));
            CepHealth health = new CepHealth(binding, presence, directory, snapshot);
            health.recall(silences.getOrDefault(binding.name(), List.of()));
            healths.put(binding.cepId(), health);
        }
        Absences.explain(directory, ceps());
        ceps().forEach(cep ->
                cep.findings().forEach(finding -> findings.putIfAbsent(finding.key(name(), cep.name()), finding)));
        findRevokedCauses();
        Map<AlarmKey, AlarmKey> index = Causes.index(findings.keySet());
        ceps().forEach(cep -> cep.blame(finding -> Causes.candidates(finding.key(name(), cep.name()), finding.peer())
                .anyMatch(index::containsKey)));
    }

    static List<Bus> of(StationSnapshot snapshot) {
        Map<Long, SessionState> byCepId = new HashMap<>();
        snapshot.presences().forEach(presence -> byCepId.put(presence.cepId(), presence));
        return snapshot.directories().stream()
                .sorted(Comparator.comparing(Directory::bus))
                .map(directory -> new Bus(directory, snapshot, byCepId))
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

    /** The CEPs that were revoked and have no successor of the same name, by name. Their level is {@link HealthLevel#REVOKED}. */
    public List<Revocation> revoked() {
        Map<String, Revocation> byName = new TreeMap<>();
        directory.revocations().stream()
                .filter(gone -> directory.byName(gone.name()).isEmpty())
                .forEach(gone -> byName.put(gone.name(), gone));
        return List.copyOf(byName.values());
    }

    /** The alarms that stand on this bus or at the authority. */
    public List<AlarmRecord> alarms() {
        return alarms;
    }

    /** The same with each consequence under its cause, worst first. */
    public List<Incident> incidents() {
        return Incident.fold(alarms).stream().sorted(Incident.WORST_FIRST).toList();
    }

    /** All that is amiss now. */
    Map<AlarmKey, Finding> findings() {
        return findings;
    }

    /** A revocation is an alarm for as long as somebody misses that CEP's streams. */
    private void findRevokedCauses() {
        Set<String> missed = findings.values().stream().map(Finding::peer).collect(Collectors.toSet());
        Finding finding = Finding.of(Alarm.Kind.REVOKED.label(), "", "was revoked, and its streams are missed");
        revoked().stream()
                .filter(gone -> missed.contains(gone.name()))
                .forEach(gone -> findings.put(finding.key(name(), gone.name()), finding));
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
            return stream.subscribers().stream()
                    .flatMap(ied -> lansOf(ied)
                            .map(lan -> Delivery.of(
                                    stream.name(),
                                    stream.stage(),
                                    end(stream.publisher(), lan, true, id, flows),
                                    end(ied, lan, false, id, flows))));
        });
    }

    /** A doubly attached subscriber has a delivery on each PRP LAN. */
    private Stream<Lan> lansOf(String ied) {
        return directory
                .byIed(ied)
                .map(cep -> directory.withPartner(cep).stream().map(Binding::lan))
                .orElseGet(() -> Stream.of(Lan.BOTH));
    }

    private End end(String ied, Lan lan, boolean sending, long stream, Map<Part, Flow> flows) {
        Optional<Binding> cep = directory.byIed(ied, lan);
        return new End(
                ied,
                directory.isRevokedIed(ied, lan),
                cep.map(binding -> healths.get(binding.cepId())),
                cep.map(binding -> flows.get(new Part(binding.cepId(), sending, stream, ""))));
    }

    private Stream<Delivery> unlisted() {
        Map<String, List<End>> senders = unlistedEnds(true)
                .collect(Collectors.groupingBy(end -> end.flow().orElseThrow().name()));
        return unlistedEnds(false).flatMap(to -> {
            String name = to.flow().orElseThrow().name();
            return senders.getOrDefault(name, List.of()).reversed().stream()
                    .filter(from -> lan(from).meets(lan(to)))
                    .limit(1)
                    .map(from -> Delivery.of(name, Stage.ENFORCE, from, to));
        });
    }

    private static Lan lan(End end) {
        return end.cep().orElseThrow().binding().lan();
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
