package org.cep.authority.web;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.cep.authority.history.AlarmKinds;
import org.cep.authority.history.AlarmRecord;
import org.cep.authority.history.AttackSample;
import org.cep.authority.history.DropCount;
import org.cep.authority.history.HistoryQuery;
import org.cep.authority.history.Incident;
import org.cep.authority.history.Times;
import org.cep.authority.store.History;
import org.cep.core.wire.Bytes;
import org.cep.host.http.Response;
import org.jspecify.annotations.Nullable;

/** What the page asks of the stored history. */
record HistoryRoutes(History history) {
    private static final long USUAL_HOURS = 24;
    private static final int MAX_READ = 5000;
    private static final int MAX_INCIDENTS = 300;
    private static final int MAX_ROWS = 200;

    /**
     * The alarms that stood in a period, the newest first, and what was refused in it.
     *
     * @param cut whether the period has older alarms than those that were read
     */
    record Timeline(
            String from,
            String until,
            Excerpt<AlarmView> alarms,
            boolean cut,
            Excerpt<Drops.Row> refused,
            Set<String> kinds) {}

    /** One alarm, with the one that explains it and those that it explains. */
    record AlarmDetail(ObjectNode alarm, @Nullable ObjectNode cause, Excerpt<ObjectNode> consequences, int samples) {}

    Drops lastDay(String bus, Instant now) {
        return Drops.of(history.totals(HistoryQuery.ALL
                .between(now.minus(Duration.ofHours(USUAL_HOURS)), now)
                .at(bus, "")));
    }

    Timeline timeline(String bus, Parameters asked, Instant now) {
        Optional<Instant> from = asked.day("from").map(HistoryRoutes::start);
        Optional<Instant> to = asked.day("to").map(day -> start(day.plusDays(1)).minusMillis(1));
        Duration recent =
                Duration.ofHours(Math.min(asked.number("hours").orElse(USUAL_HOURS), History.MAX_AGE.toHours()));
        // Whatever was stamped by a clock that has since been set back is still shown.
        HistoryQuery query = HistoryQuery.ALL
                .between(
                        from.orElse(to.isPresent() ? Instant.EPOCH : now.minus(recent)),
                        to.orElse(HistoryQuery.ALL.until()))
                .at(bus, asked.text("at"))
                .about(asked.text("kind"), asked.text("q"));
        List<AlarmRecord> alarms = history.alarms().latest(query, MAX_READ);
        List<DropCount> refused = history.totals(query).stream()
                .filter(count -> !DropCount.isRoutine(count.reason()))
                .sorted(Comparator.comparingDouble(count -> -((double) count.dropped() + count.spared())))
                .toList();
        return new Timeline(
                Times.format(query.from()),
                Times.format(to.filter(now::isAfter).orElse(now)),
                AlarmView.of(Incident.fold(alarms), MAX_INCIDENTS, now),
                alarms.size() == MAX_READ,
                Excerpt.of(refused, MAX_ROWS, Drops.Row::of),
                AlarmKinds.all());
    }

    /** Those that stand are given too, since they are known before they are stored, and even if they cannot be. */
    Optional<AlarmDetail> detail(long id, List<AlarmRecord> standing, Instant now) {
        return find(id, standing)
                .map(alarm -> new AlarmDetail(
                        AlarmView.json(alarm, now),
                        find(alarm.cause(), standing)
                                .map(cause -> AlarmView.json(cause, now))
                                .orElse(null),
                        Excerpt.of(history.alarms().consequences(id), MAX_ROWS, other -> AlarmView.json(other, now)),
                        history.alarms().samples(id).size()));
    }

    Optional<Response> samples(long id) {
        return history.alarms()
                .find(id)
                .map(alarm -> new Response(
                        200,
                        "application/x-pcapng",
                        Bytes.of(AttackSample.pcapng(alarm, history.alarms().samples(id))),
                        Map.of()));
    }

    private Optional<AlarmRecord> find(long id, List<AlarmRecord> standing) {
        return history.alarms()
                .find(id)
                .or(() -> standing.stream().filter(alarm -> alarm.id() == id).findFirst());
    }

    private static Instant start(LocalDate day) {
        return day.atStartOfDay(ZoneOffset.UTC).toInstant();
    }
}
