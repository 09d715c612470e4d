package org.cep.appliance.status;

import java.util.List;
import java.util.stream.Stream;
import org.cep.core.alarm.Alarm;
import org.cep.core.bypass.Action;
import org.cep.core.bypass.Rule;
import org.cep.core.bypass.RuleWords;
import org.cep.core.control.AlarmJournal;
import org.cep.core.control.Coverage;
import org.cep.core.control.Episode;
import org.cep.core.control.Health;
import org.cep.core.control.Journal;
import org.cep.core.keys.KeyStatus;
import org.cep.core.meter.Flow;
import org.cep.core.table.StreamRow;

/** Turns each status of one run into the report that the authority gets. For one thread. */
public final class Reports {
    private final AlarmJournal journal;

    public Reports(long run, long startedNanos) {
        journal = new AlarmJournal(run, startedNanos);
    }

    /** {@code samples} must have been read before the status, so that it has their alarms. */
    public Health next(List<Journal.Sample> samples, Status status, List<Rule> rules, long nowNanos) {
        List<Episode> alarms = journal.observe(withCauses(status), nowNanos);
        return new Health(
                Status.RELEASE,
                status.whyNotReady(),
                status.keying().rekeys(),
                alarms,
                counts(status.dropped()),
                flows(status),
                status.claims(),
                new Coverage(
                        counts(status.spared()),
                        status.keying().keys().stream()
                                .filter(KeyStatus::own)
                                .mapToLong(key -> key.ageNanos() / 1_000_000)
                                .max()
                                .orElse(-1),
                        unprotected(rules),
                        status.settings().report(status.ruleHits(), status.alarms())),
                journal.read(samples, nowNanos));
    }

    public static List<Health.Flow> flows(Status status) {
        return status.flows().stream()
                .filter(stream -> !stream.isStray())
                .map(Reports::flow)
                .toList();
    }

    /** The status gives a lost stream's cause apart from its alarm. The history has only the alarm. */
    private static List<Alarm> withCauses(Status status) {
        return Stream.concat(
                        status.alarms().stream().filter(alarm -> alarm.kind() != Alarm.Kind.STREAM_SILENT),
                        status.flows().stream()
                                .flatMap(stream -> stream
                                        .alarm()
                                        .map(alarm -> alarm.saying(alarm.subject() + ": " + stream.trouble()))
                                        .stream()))
                .toList();
    }

    private static List<String> unprotected(List<Rule> rules) {
        return rules.stream()
                .filter(rule -> rule.action() != Action.PROTECT && rule.action() != Action.DROP)
                .map(RuleWords::of)
                .toList();
    }

    private static List<Health.Count> counts(List<Status.Dropped> drops) {
        return drops.stream()
                .filter(dropped -> dropped.count() > 0)
                .map(dropped -> new Health.Count(dropped.reason().label(), dropped.count()))
                .toList();
    }

    private static Health.Flow flow(StreamStatus stream) {
        Flow flow = stream.flow();
        // A slow heartbeat must not read as no traffic.
        long rate = flow.framesPerSecond() > 0 ? Math.max(1, Math.round(flow.framesPerSecond())) : 0;
        return new Health.Flow(
                flow.entry().map(StreamRow::id).orElse(0L),
                flow.name(),
                flow.sending(),
                stream.algorithm(),
                (int) Math.min(Integer.MAX_VALUE, rate),
                flow.quietNanos().isPresent() ? flow.quietNanos().getAsLong() / 1_000_000 : -1,
                flow.lost() || stream.stoppedBy().isPresent() ? stream.trouble() : "");
    }
}
