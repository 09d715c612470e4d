package org.cep.authority.station;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.cep.authority.history.AlarmKinds;
import org.cep.authority.server.SessionState;
import org.cep.core.alarm.Alarm;
import org.cep.core.control.Health;
import org.cep.core.control.Health.Flow;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;

/** One enrolled CEP, as far as its reports tell. */
public final class CepHealth {
    /** A report that is older says nothing about the present. */
    public static final long STALE_NANOS = 15_000_000_000L;

    private final Binding binding;
    private final Optional<SessionState> presence;
    private final long ageNanos;
    private final boolean current;
    private final boolean awaited;
    private final boolean streamsUnseen;
    private final List<Finding> findings = new ArrayList<>();
    private final Map<String, String> earlierSilences = new HashMap<>();
    private Set<Finding> consequences = Set.of();

    CepHealth(Binding binding, Optional<SessionState> presence, Directory directory, StationSnapshot snapshot) {
        this.binding = binding;
        this.presence = presence;
        ageNanos =
                presence.map(seen -> snapshot.nowNanos() - seen.reportedNanos()).orElse(-1L);
        current = presence.filter(seen -> seen.directorySerial() >= directory.serial())
                .isPresent();
        awaited = snapshot.awaited().contains(binding.cepId()) || (isConnected() && ageNanos < STALE_NANOS);
        List<Flow> sent = flows().stream().filter(Flow::sending).toList();
        streamsUnseen = sent.isEmpty()
                ? directory.learned().stream().anyMatch(stream -> stream.cep().equals(binding.name()))
                : sent.stream().anyMatch(flow -> flow.quietMillis() < 0);
        if (isHeard()) {
            examine(presence.orElseThrow());
        }
        if (rollCall() == SessionState.Answer.WRONG) {
            findings.add(Finding.of(AlarmKinds.ROLL_CALL_WRONG, "", "did not prove its identity at the roll call"));
        } else if (rollCall() == SessionState.Answer.SILENT && isHeard()) {
            findings.add(Finding.of(AlarmKinds.ROLL_CALL_SILENT, "", "did not answer the roll call"));
        }
    }

    public Binding binding() {
        return binding;
    }

    public String name() {
        return binding.name();
    }

    public boolean isConnected() {
        return presence.filter(SessionState::connected).isPresent();
    }

    /** Whether its report is recent enough to go by. */
    public boolean isHeard() {
        return isConnected() && ageNanos < STALE_NANOS && presence.orElseThrow().hasReported();
    }

    public boolean isReady() {
        return isHeard() && lastReport().notReady().isEmpty();
    }

    /** Whether it last said that it holds the latest directory. */
    public boolean isCurrent() {
        return current;
    }

    public SessionState.Answer rollCall() {
        return presence.map(SessionState::rollCall).orElse(SessionState.Answer.NOT_ASKED);
    }

    /** The time since its last report, or -1 if it has not connected. */
    public long ageMillis() {
        return presence.isEmpty() ? -1 : Math.max(0, ageNanos / 1_000_000);
    }

    /** However old it is. */
    public Health lastReport() {
        return presence.map(SessionState::health).orElse(Health.UNKNOWN);
    }

    /** What flows now: nothing is claimed on an old report. */
    public List<Flow> flows() {
        return isHeard() ? lastReport().flows() : List.of();
    }

    public long framesPerSecond(boolean sending) {
        return flows().stream()
                .filter(flow -> flow.sending() == sending)
                .mapToLong(Flow::framesPerSecond)
                .sum();
    }

    /** Its own before those that follow from another, and then worst first. */
    public List<Finding> findings() {
        return findings;
    }

    /** Whether another finding, here or at another CEP, explains this one. */
    public boolean isConsequence(Finding finding) {
        return consequences.contains(finding);
    }

    /** Whether it suffers from a fault that is named elsewhere. That does not lower its own grade. */
    public boolean isAffected() {
        return !consequences.isEmpty();
    }

    /** It is unknown while the CEP is awaited, and until the streams that its device should send have been seen. */
    public HealthLevel grade() {
        if (!findings.isEmpty() && !isConsequence(findings.getFirst())) {
            return findings.getFirst().grade();
        }
        return isHeard() && !streamsUnseen ? HealthLevel.OK : HealthLevel.UNKNOWN;
    }

    /** Why the grade is unknown, or empty if it is not. */
    public String doubt() {
        if (grade() != HealthLevel.UNKNOWN) {
            return "";
        }
        return isHeard()
                ? "not every stream of its device has been seen since the CEP started"
                : "its first report is awaited";
    }

    /** Whether it has had its time to report, and does not. */
    boolean isMissing() {
        return !isHeard() && !awaited;
    }

    Optional<SessionState> presence() {
        return presence;
    }

    /** What is wrong with one of its flows, or empty. */
    String troubleOf(Flow flow) {
        return flow.trouble().isEmpty() ? earlierSilences.getOrDefault(flow.name(), "") : flow.trouble();
    }

    void add(Finding finding) {
        findings.add(finding);
    }

    /** A restart makes a CEP forget that a stream was lost. It stays lost until a frame of it is seen. */
    void recall(List<Finding> silences) {
        if (!isHeard() || silences.isEmpty()) {
            return;
        }
        Set<String> known = new HashSet<>();
        flows().stream().filter(flow -> flow.quietMillis() >= 0).forEach(flow -> known.add(flow.name()));
        findings.stream()
                .filter(finding -> finding.kind().equals(EarlierSilences.KIND))
                .forEach(finding -> known.add(finding.subject()));
        for (Finding silence : silences) {
            if (!known.contains(silence.subject())) {
                findings.add(silence);
                earlierSilences.put(silence.subject(), EarlierSilences.WORDS);
            }
        }
    }

    /** The last step of construction. */
    void blame(Predicate<Finding> hasCause) {
        consequences = findings.stream().filter(hasCause).collect(Collectors.toSet());
        findings.sort(Comparator.comparing(this::isConsequence).thenComparing(Finding::grade));
    }

    private void examine(SessionState session) {
        Health health = session.health();
        // A report that says so was made just before the connection on which it came.
        health.alarms().stream()
                .filter(alarm -> !alarm.kind().equals(Alarm.Kind.AUTHORITY_UNREACHABLE.label()))
                .map(Finding::of)
                .forEach(findings::add);
        Set<String> alarmed = findings.stream().map(Finding::subject).collect(Collectors.toSet());
        health.flows().stream()
                .filter(flow -> !flow.trouble().isEmpty() && !alarmed.contains(flow.name()))
                .forEach(flow -> findings.add(
                        Finding.of(AlarmKinds.STREAM_TROUBLE, flow.name(), flow.name() + ": " + flow.trouble())));
        if (findings.isEmpty() && !health.notReady().isEmpty()) {
            findings.add(Finding.of(AlarmKinds.NOT_READY, "", health.notReady()));
        }
        // Its first heartbeat on a connection may come after its first report.
        if (!current && session.directorySerial() > 0) {
            findings.add(Finding.of(Alarm.Kind.DIRECTORY_BEHIND.label(), "", "does not hold the latest directory"));
        }
    }
}
