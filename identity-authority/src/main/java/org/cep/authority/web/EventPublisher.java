package org.cep.authority.web;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.cep.authority.audit.AuditEntry;
import org.cep.authority.audit.Head;
import org.cep.authority.server.RefusalLog;
import org.cep.authority.station.Bus;
import org.cep.authority.station.CepHealth;
import org.cep.authority.station.Finding;
import org.cep.authority.station.HealthLevel;
import org.cep.authority.station.StationSnapshot;
import org.cep.authority.store.AuditLog;
import org.cep.host.log.Event;
import org.cep.host.log.Event.Severity;

/** Turns what has changed since its last look into security events, whichever process made the change. */
final class EventPublisher {
    private static final long HEAD_NANOS = TimeUnit.HOURS.toNanos(1);
    private static final int MAX_ENTRIES = 10;

    /** A finding by its kind alone, since its detail may hold a count that keeps changing. */
    private record Standing(String bus, String cep, String kind) {}

    private final AuditLog audit;
    private final Consumer<Event> events;
    private final long startedNanos;
    private Map<Standing, Finding> standing = Map.of();
    private long told;
    private long headNanos;

    EventPublisher(AuditLog audit, Consumer<Event> events, long nowNanos) {
        this.audit = audit;
        this.events = events;
        startedNanos = nowNanos;
        told = tellHead(nowNanos).number();
    }

    /** Should be called each second, which keeps entries within the events' rate limit. */
    void look(StationSnapshot survey) {
        for (AuditEntry entry : audit.after(told, MAX_ENTRIES)) {
            told = entry.head().number();
            Map<String, ?> fields =
                    Map.of("head", entry.head(), "kind", entry.change().kind(), "actor", entry.actor());
            events.accept(new Event(Severity.NOTICE, "audit", entry.change().summary(), fields));
            if (entry.change().kind().equals(RefusalLog.KIND)) {
                events.accept(new Event(
                        Severity.WARNING, RefusalLog.KIND, entry.change().summary(), Map.of("head", entry.head())));
            }
        }
        // While a backlog drains, the newest head does not wait behind it.
        if (audit.head().number() > told || survey.nowNanos() - headNanos >= HEAD_NANOS) {
            tellHead(survey.nowNanos());
        }
        // CEPs need a moment to find an authority that has just started.
        if (survey.nowNanos() - startedNanos >= CepHealth.STALE_NANOS) {
            tellFindings(survey.buses());
        }
    }

    private Head tellHead(long nowNanos) {
        Head head = audit.head();
        headNanos = nowNanos;
        events.accept(new Event(
                Severity.INFO, "audit-head", "the audit log has " + head.number() + " entries", Map.of("head", head)));
        return head;
    }

    private void tellFindings(List<Bus> buses) {
        Map<Standing, Finding> before = standing;
        Map<Standing, Finding> now = new LinkedHashMap<>();
        for (Bus bus : buses) {
            for (CepHealth cep : bus.ceps()) {
                cep.findings().stream()
                        .filter(finding -> !finding.passes())
                        .forEach(finding ->
                                now.putIfAbsent(new Standing(bus.name(), cep.name(), finding.kind()), finding));
            }
        }
        // An alarm is not over just because its CEP has stopped reporting.
        before.forEach((alarm, finding) -> {
            if (now.containsKey(new Standing(alarm.bus, alarm.cep, Finding.NOT_REPORTING))) {
                now.putIfAbsent(alarm, finding);
            } else if (!now.containsKey(alarm)) {
                tell(Severity.NOTICE, "cep-alarm-cleared", alarm, "cleared");
            }
        });
        now.forEach((alarm, finding) -> {
            if (!before.containsKey(alarm)) {
                tell(
                        finding.grade() == HealthLevel.FAULT ? Severity.ERROR : Severity.WARNING,
                        "cep-alarm-raised",
                        alarm,
                        finding.detail());
            }
        });
        standing = now;
    }

    private void tell(Severity severity, String type, Standing alarm, String detail) {
        events.accept(new Event(
                severity,
                type,
                alarm.cep + ": " + alarm.kind + ": " + detail,
                Map.of("bus", alarm.bus, "cep", alarm.cep, "kind", alarm.kind)));
    }
}
