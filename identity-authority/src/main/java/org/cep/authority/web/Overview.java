package org.cep.authority.web;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.authority.server.SessionState;
import org.cep.authority.station.Bus;
import org.cep.authority.station.CepHealth;
import org.cep.authority.station.Delivery;
import org.cep.authority.station.Finding;
import org.cep.authority.station.HealthLevel;
import org.cep.core.directory.Role;

/** The page's view of one bus. The filter narrows the lists and never the totals. */
record Overview(String name, Totals totals, Excerpt<Raised> alarms, Matrix matrix, Excerpt<CepRow> ceps) {
    private static final int MAX_ALARMS = 200;
    private static final int MAX_NAMED = 6;
    private static final int MAX_CEPS = 500;

    /** The figures at the head of the page. */
    record Totals(
            long serial,
            int current,
            Map<HealthLevel, Long> ceps,
            Map<HealthLevel, Long> deliveries,
            int streams,
            long sent,
            int identified) {}

    /** One finding with every CEP that has it, since one dead CEP raises the same alarm at all of its peers. */
    record Raised(Finding finding, Excerpt<String> ceps) {}

    static Overview of(Bus bus, Filter filter) {
        List<CepHealth> ceps = bus.ceps().stream()
                .filter(cep -> filter.keeps(
                        cep.grade(),
                        Stream.concat(names(cep), cep.findings().stream().map(Finding::kind))))
                .sorted(Comparator.comparing(CepHealth::grade))
                .toList();
        Set<String> namedIeds = bus.ceps().stream()
                .filter(cep -> filter.finds(names(cep)))
                .flatMap(cep -> cep.binding().role().ieds().stream())
                .collect(Collectors.toSet());
        List<Delivery> deliveries = bus.deliveries().stream()
                .filter(one -> filter.keeps(one.grade()))
                .filter(one -> namedIeds.contains(one.publisher())
                        || namedIeds.contains(one.subscriber())
                        || filter.finds(Stream.of(one.stream(), one.publisher(), one.subscriber(), one.algorithm())))
                .toList();
        return new Overview(
                bus.name(),
                totals(bus),
                alarms(bus, filter),
                Matrix.of(deliveries),
                Excerpt.of(ceps, MAX_CEPS, CepRow::of));
    }

    private static Totals totals(Bus bus) {
        Collection<CepHealth> ceps = bus.ceps();
        return new Totals(
                bus.directory().serial(),
                (int) ceps.stream().filter(CepHealth::isCurrent).count(),
                ceps.stream().collect(Collectors.groupingBy(CepHealth::grade, Collectors.counting())),
                bus.deliveries().stream().collect(Collectors.groupingBy(Delivery::grade, Collectors.counting())),
                bus.directory().streams().size(),
                ceps.stream().mapToLong(cep -> cep.framesPerSecond(true)).sum(),
                (int) ceps.stream()
                        .filter(cep -> cep.isHeard() && cep.rollCall() == SessionState.Answer.IDENTIFIED)
                        .count());
    }

    private static Excerpt<Raised> alarms(Bus bus, Filter filter) {
        Map<Finding, List<String>> raised = new LinkedHashMap<>();
        for (CepHealth cep : bus.ceps()) {
            cep.findings().stream()
                    .filter(found -> filter.keeps(
                            found.grade(), Stream.concat(names(cep), Stream.of(found.kind(), found.detail()))))
                    .distinct()
                    .forEach(found -> raised.computeIfAbsent(found, _ -> new ArrayList<>())
                            .add(cep.name()));
        }
        // A CEP that has gone is the likeliest cause of the other alarms.
        Comparator<Finding> order = Comparator.comparing(Finding::grade)
                .thenComparing(found -> !found.kind().equals(Finding.NOT_REPORTING));
        return Excerpt.of(
                raised.entrySet().stream()
                        .sorted(Map.Entry.comparingByKey(order))
                        .toList(),
                MAX_ALARMS,
                alarm -> new Raised(alarm.getKey(), Excerpt.of(alarm.getValue(), MAX_NAMED, name -> name)));
    }

    private static Stream<Object> names(CepHealth cep) {
        Role role = cep.binding().role();
        return Stream.concat(Stream.of(cep.name()), Stream.concat(role.ieds().stream(), role.devices().stream()));
    }
}
