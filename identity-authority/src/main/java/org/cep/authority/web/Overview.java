package org.cep.authority.web;

import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.authority.history.Incident;
import org.cep.authority.server.SessionState;
import org.cep.authority.station.Bus;
import org.cep.authority.station.CepHealth;
import org.cep.authority.station.Delivery;
import org.cep.authority.station.HealthLevel;
import org.cep.core.directory.Stage;

/** The page's view of one bus. The filter narrows the lists and never the totals. */
record Overview(String name, Totals totals, Excerpt<AlarmView> alarms, Matrix matrix, Excerpt<CepRow> ceps) {
    private static final int MAX_ALARMS = 200;
    private static final int MAX_CEPS = 500;

    /** The figures at the head of the page. {@code stages} counts deliveries. */
    record Totals(
            long serial,
            int current,
            Map<HealthLevel, Long> ceps,
            int revoked,
            Map<HealthLevel, Long> deliveries,
            Map<Stage, Long> stages,
            Drops.Refusals refusals,
            int streams,
            long sent,
            int identified) {}

    static Overview of(Bus bus, Filter filter, Drops drops, Instant now) {
        BusWords words = new BusWords(bus);
        Predicate<Delivery> attacked = one -> words.alarmsAt(words.cepOf(one.subscriber())).stream()
                .anyMatch(alarm -> alarm.attack().isPresent() && alarm.subject().equals(one.stream()));
        List<Incident> incidents = bus.incidents().stream()
                .filter(incident -> incident.alarms().anyMatch(alarm -> filter.finds(() -> words.of(alarm))))
                .toList();
        List<Delivery> deliveries = bus.deliveries().stream()
                .filter(one -> (filter.keeps(one.grade()) || attacked.test(one)) && filter.finds(() -> words.of(one)))
                .toList();
        List<CepRow> ceps = Stream.concat(
                        bus.ceps().stream().map(cep -> CepRow.of(cep, drops)),
                        bus.revoked().stream().map(gone -> CepRow.of(gone, drops)))
                .filter(cep -> (filter.keeps(cep.grade()) || cep.affected()) && filter.finds(() -> words.of(cep)))
                .sorted(Comparator.comparing((CepRow cep) -> cep.grade() == HealthLevel.REVOKED)
                        .thenComparing(CepRow::grade))
                .toList();
        return new Overview(
                bus.name(),
                totals(bus, drops),
                AlarmView.of(incidents, MAX_ALARMS, now),
                Matrix.of(deliveries, attacked),
                Excerpt.of(ceps, MAX_CEPS, cep -> cep));
    }

    private static Totals totals(Bus bus, Drops drops) {
        Collection<CepHealth> ceps = bus.ceps();
        return new Totals(
                bus.directory().serial(),
                (int) ceps.stream().filter(CepHealth::isCurrent).count(),
                ceps.stream().collect(Collectors.groupingBy(CepHealth::grade, Collectors.counting())),
                bus.revoked().size(),
                bus.deliveries().stream().collect(Collectors.groupingBy(Delivery::grade, Collectors.counting())),
                bus.deliveries().stream().collect(Collectors.groupingBy(Delivery::stage, Collectors.counting())),
                drops.refusals(),
                bus.directory().streams().size(),
                ceps.stream().mapToLong(cep -> cep.framesPerSecond(true)).sum(),
                (int) ceps.stream()
                        .filter(cep -> cep.isHeard() && cep.rollCall() == SessionState.Answer.IDENTIFIED)
                        .count());
    }
}
