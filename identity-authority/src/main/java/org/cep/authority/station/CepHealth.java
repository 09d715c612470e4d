package org.cep.authority.station;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.cep.authority.server.SessionState;
import org.cep.core.alarm.Alarm;
import org.cep.core.control.Health;
import org.cep.core.control.Health.Flow;
import org.cep.core.directory.Binding;
import org.cep.core.wire.Text;

/** One enrolled CEP, as far as its reports tell. */
public final class CepHealth {
    /** A report that is older says nothing about the present. */
    public static final long STALE_NANOS = 15_000_000_000L;

    private final Binding binding;
    private final Optional<SessionState> presence;
    private final long ageNanos;
    private final boolean current;
    private final List<Finding> findings = new ArrayList<>();

    CepHealth(Binding binding, Optional<SessionState> presence, long serial, long nowNanos) {
        this.binding = binding;
        this.presence = presence;
        ageNanos = presence.map(seen -> nowNanos - seen.reportedNanos()).orElse(-1L);
        current = presence.filter(seen -> seen.directorySerial() >= serial).isPresent();
        if (isHeard()) {
            examine(presence.orElseThrow().health());
        } else {
            String detail = presence.isEmpty()
                    ? "has not connected since the authority started"
                    : isConnected()
                            ? "is connected, but its reports have stopped"
                            : "has lost its connection to the authority";
            find(
                    HealthLevel.FAULT,
                    Finding.NOT_REPORTING,
                    detail,
                    "it may be off, or only cut off from the authority and still forwarding",
                    "check its power, cable and service, then run cep doctor on it");
        }
        if (rollCall() == SessionState.Answer.WRONG) {
            find(
                    HealthLevel.FAULT,
                    "roll-call-wrong",
                    "did not prove its identity at the roll call",
                    "another CEP may be answering in its place",
                    "check the CEP, and revoke it if in doubt");
        } else if (rollCall() == SessionState.Answer.SILENT && isHeard()) {
            find(
                    HealthLevel.WARNING,
                    "roll-call-silent",
                    "did not answer the roll call",
                    "",
                    "call again with cep-authority identify");
        }
        findings.sort(Comparator.comparing(Finding::grade));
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
        return isConnected() && ageNanos < STALE_NANOS;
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

    /** Worst first. */
    public List<Finding> findings() {
        return findings;
    }

    public HealthLevel grade() {
        return findings.isEmpty() ? HealthLevel.OK : findings.getFirst().grade();
    }

    /** A stream's own trouble names the cause, so it stands in for the alarm that only says that the stream is silent. */
    private void examine(Health health) {
        String silent = Alarm.Kind.STREAM_SILENT.label();
        List<Flow> troubled = health.flows().stream()
                .filter(flow -> !flow.trouble().isEmpty())
                .toList();
        boolean alarmed =
                health.alarms().stream().anyMatch(alarm -> alarm.kind().equals(silent));
        health.alarms().stream()
                .filter(alarm -> troubled.isEmpty() || !alarm.kind().equals(silent))
                .forEach(alarm -> findings.add(Finding.of(alarm)));
        for (Flow flow : troubled) {
            find(HealthLevel.FAULT, alarmed ? silent : "stream-trouble", flow.name() + ": " + flow.trouble(), "", "");
        }
        if (findings.isEmpty() && !health.notReady().isEmpty()) {
            find(HealthLevel.WARNING, Finding.NOT_READY, health.notReady(), "", "");
        }
        if (!current) {
            find(
                    HealthLevel.WARNING,
                    Finding.BEHIND,
                    "does not hold the latest directory",
                    "the latest changes are not in force there",
                    "");
        }
    }

    private void find(HealthLevel grade, String kind, String detail, String meaning, String advice) {
        findings.add(new Finding(grade, kind, Text.printable(detail), meaning, advice));
    }
}
