package org.cep.authority.station;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.authority.history.AlarmKey;
import org.cep.authority.history.AlarmKinds;
import org.cep.authority.history.AttackSample;
import org.cep.authority.history.CepRecord;
import org.cep.authority.history.DropCount;
import org.cep.core.alarm.Alarm;
import org.cep.core.control.Health;
import org.cep.core.control.Journal;
import org.cep.core.envelope.Drop;
import org.cep.core.wire.Text;
import org.jspecify.annotations.Nullable;

/** Takes one CEP's journal and counters into the history exactly once, whichever of the two ends restarts. */
final class CepHistory {
    /** How often a report is stored in which only routine counts have moved. */
    private static final Duration ROUTINE_PERIOD = Duration.ofMinutes(5);

    private static final Set<String> REASONS =
            Stream.of(Drop.values()).map(Drop::label).collect(Collectors.toSet());
    private static final String ATTACKED = Alarm.Kind.STREAM_ATTACKED.label();

    private final String bus;
    private final String name;
    private final Alarms alarms;
    private final Unstored unstored;
    private @Nullable CepRecord stored;
    private @Nullable CepRecord latest;
    private @Nullable Long run;
    private long ended;
    private long samples;

    CepHistory(String bus, String name, Alarms alarms, Unstored unstored) {
        this.bus = bus;
        this.name = name;
        this.alarms = alarms;
        this.unstored = unstored;
    }

    void resume(CepRecord record) {
        stored = record;
        run = record.progress().run();
        ended = record.progress().ended();
        samples = record.progress().samples();
    }

    /** Must come before the alarms that stand in the same report. */
    void takeEnded(Journal journal, CepClock clock) {
        follow(journal, clock);
        for (Journal.Ended one : journal.ended()) {
            Instant cleared = clock.at(one.clearedNanos());
            if (one.number() - 1 > ended) {
                note(
                        AlarmKinds.HISTORY_LOST,
                        (one.number() - ended - 1) + " earlier alarms came and went without being handed over",
                        cleared);
            }
            if (one.number() > ended) {
                ended = one.number();
                Finding finding = Finding.of(one.episode());
                alarms.ended(
                        finding.key(bus, name),
                        finding.peer(),
                        finding.detail(),
                        clock.attack(one.episode()),
                        clock.at(one.episode().raisedNanos()),
                        cleared);
            }
        }
    }

    /** Must come after them. */
    void takeSamples(Journal journal, CepClock clock) {
        for (Journal.Sample sample : journal.samples()) {
            if (Objects.equals(run, journal.run()) && sample.number() > samples) {
                samples = sample.number();
                Instant seen = clock.at(sample.seenNanos());
                alarms.at(new AlarmKey(bus, name, ATTACKED, Text.printable(sample.stream())), seen)
                        .ifPresent(alarm -> unstored.add(new AttackSample(
                                alarm.id(), seen, Text.printable(sample.reason()), sample.length(), sample.frame())));
            }
        }
    }

    /** Notes a restart, if the journal is of a new run. An attack's count does not outlast the run. */
    void follow(Journal journal, CepClock clock) {
        if (run != null && run != journal.run()) {
            store();
            Instant started = clock.at(journal.startedNanos());
            alarms.standing().stream()
                    .filter(alarm -> alarm.key().equals(new AlarmKey(bus, name, ATTACKED, alarm.subject())))
                    .forEach(alarm -> alarms.clear(alarm.key(), started));
            note(AlarmKinds.RESTARTED, "its process started again", started);
            ended = 0;
            samples = 0;
        }
        run = journal.run();
    }

    void takeReport(Health health, Instant arrived) {
        Map<String, String> algorithms = new HashMap<>();
        health.flows().stream()
                .filter(flow -> flow.sending() && flow.quietMillis() >= 0)
                .forEach(flow -> algorithms.put(Text.printable(flow.name()), Text.printable(flow.algorithm())));
        CepRecord now = new CepRecord(
                bus,
                name,
                arrived,
                Text.printable(health.release()),
                health.coverage().keyAgeMillis(),
                health.coverage().unprotected().stream().map(Text::printable).toList(),
                algorithms,
                health.coverage().rules(),
                new CepRecord.Progress(
                        health.journal().run(),
                        ended,
                        samples,
                        counts(health.dropped()),
                        counts(health.coverage().spared())));
        latest = now;
        if (stored == null
                || !news(stored).equals(news(now))
                || Duration.between(stored.reported(), arrived).abs().compareTo(ROUTINE_PERIOD) >= 0) {
            store();
        }
    }

    /** The totals and their increases go into one transaction, so that nothing is counted twice. */
    void store() {
        CepRecord now = latest;
        if (now == null) {
            return;
        }
        Optional<CepRecord.Progress> before = Optional.ofNullable(stored)
                .map(CepRecord::progress)
                .filter(progress -> progress.run() == now.progress().run());
        Instant hour = now.reported().truncatedTo(ChronoUnit.HOURS);
        for (String reason : REASONS) {
            long dropped = increase(
                    before.map(CepRecord.Progress::dropped), now.progress().dropped(), reason);
            long spared = increase(
                    before.map(CepRecord.Progress::spared), now.progress().spared(), reason);
            if (dropped > 0 || spared > 0) {
                unstored.add(new DropCount(hour, bus, name, reason, dropped, spared));
            }
        }
        unstored.add(now);
        stored = now;
        latest = null;
    }

    private void note(String kind, String detail, Instant time) {
        alarms.ended(new AlarmKey(bus, name, kind, ""), "", detail, Optional.empty(), time, time);
    }

    /** The parts of a report that are stored as soon as they change. */
    private static List<Object> news(CepRecord cep) {
        CepRecord.Progress progress = cep.progress();
        long refused = Stream.of(progress.dropped(), progress.spared())
                .flatMap(counts -> counts.entrySet().stream())
                .filter(count -> !DropCount.isRoutine(count.getKey()))
                .mapToLong(Map.Entry::getValue)
                .sum();
        return List.of(
                cep.unprotected(),
                cep.rules(),
                cep.algorithms(),
                progress.run(),
                progress.ended(),
                progress.samples(),
                refused);
    }

    private static Map<String, Long> counts(List<Health.Count> counts) {
        return counts.stream()
                .filter(count -> REASONS.contains(count.reason()) && count.frames() > 0)
                .collect(Collectors.toMap(Health.Count::reason, Health.Count::frames, Math::max));
    }

    private static long increase(Optional<Map<String, Long>> before, Map<String, Long> now, String reason) {
        return Math.max(
                0, now.getOrDefault(reason, 0L) - before.orElse(Map.of()).getOrDefault(reason, 0L));
    }
}
