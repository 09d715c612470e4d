package org.cep.appliance.run;

import static org.cep.host.log.Event.Severity.ERROR;
import static org.cep.host.log.Event.Severity.INFO;
import static org.cep.host.log.Event.Severity.NOTICE;
import static org.cep.host.log.Event.Severity.WARNING;

import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.cep.appliance.status.Status;
import org.cep.appliance.status.StreamStatus;
import org.cep.core.alarm.Alarm;
import org.cep.core.control.Timing;
import org.cep.core.envelope.Drop;
import org.cep.core.frame.MacAddress;
import org.cep.core.keying.KeyingStatus;
import org.cep.core.meter.Flow;
import org.cep.host.log.Event;

/** Tells the log and the security events what has changed between one status and the next. Data threads tell neither. */
final class StatusChangeLog {
    private static final long DROP_REPORT_NANOS = 10_000_000_000L;

    private record Loss(String stream, String direction, String reason) {}

    private final Consumer<String> log;
    private final Consumer<Event> events;
    private final Map<Drop, Long> reportedDrops = new EnumMap<>(Drop.class);
    private final Map<Drop, Long> reportedNanos = new EnumMap<>(Drop.class);
    private Set<Alarm> alarms = Set.of();
    private Set<Loss> losses = Set.of();
    private Set<String> peers = Set.of();
    private long observedNanos;
    private long serial;
    private long rekeys;
    private boolean ready;

    StatusChangeLog(Consumer<String> log, Consumer<Event> events) {
        this.log = log;
        this.events = events;
    }

    /** A status takes the control thread's time, so one a second will do once the CEP is ready. */
    boolean isDue(long nowNanos) {
        return !ready || nowNanos - observedNanos >= Timing.BEAT_NANOS;
    }

    void observe(Status status, long nowNanos) {
        observedNanos = nowNanos;
        reportDirectory(status);
        if (ready != status.ready()) {
            ready = status.ready();
            if (ready) {
                tell(INFO, "ready", "ready: keyed with every peer", Map.of());
            } else {
                tell(WARNING, "not-ready", "not ready: " + status.whyNotReady(), Map.of());
            }
        }
        if (rekeys != status.keying().rekeys()) {
            rekeys = status.keying().rekeys();
            events.accept(new Event(INFO, "rekeyed", "keys were replaced", Map.of("rekeys", rekeys)));
        }
        // An attack's count moves all the time, and is no new alarm.
        reportAlarms(status.alarms().stream()
                .map(alarm -> new Alarm(alarm.kind(), alarm.detail()))
                .collect(Collectors.toCollection(LinkedHashSet::new)));
        reportLosses(status.flows());
        status.dropped().forEach(dropped -> report(dropped, nowNanos));
    }

    private void reportDirectory(Status status) {
        if (serial == status.keying().directorySerial()) {
            return;
        }
        Set<String> now = status.keying().peers().stream()
                .map(KeyingStatus.PeerStatus::name)
                .collect(Collectors.toSet());
        serial = status.keying().directorySerial();
        tell(
                NOTICE,
                "directory-changed",
                "directory " + serial + " of bus " + status.membership().bus() + " is in force, with " + now.size()
                        + " peers",
                Map.of("serial", serial, "stage", status.table().stage()));
        peers.stream()
                .filter(peer -> !now.contains(peer))
                .forEach(peer -> events.accept(
                        new Event(NOTICE, "peer-removed", peer + " is no longer a peer", Map.of("peer", peer))));
        peers = now;
    }

    private void reportAlarms(Set<Alarm> now) {
        now.stream()
                .filter(alarm -> !alarms.contains(alarm))
                .forEach(alarm -> tell(WARNING, "alarm-raised", "alarm ", alarm));
        alarms.stream()
                .filter(alarm -> !now.contains(alarm))
                .forEach(alarm -> tell(NOTICE, "alarm-cleared", "cleared ", alarm));
        alarms = now;
    }

    /** The alarm names the stream. This gives the cause, and again when the cause changes. */
    private void reportLosses(List<StreamStatus> streams) {
        Set<Loss> now = new HashSet<>();
        for (StreamStatus stream : streams) {
            Flow flow = stream.flow();
            String reason = stream.stoppedBy().map(Drop::label).orElse("");
            // A forger can change a drop's source at will, so that is no new cause.
            Loss loss = new Loss(flow.name(), stream.direction(), reason.isEmpty() ? stream.trouble() : reason);
            if (flow.lost() && now.add(loss) && !losses.contains(loss)) {
                tell(
                        ERROR,
                        "stream-lost",
                        "lost " + flow.name() + ": " + stream.trouble(),
                        Map.of("stream", flow.name(), "direction", stream.direction(), "reason", reason));
            }
        }
        losses = now;
    }

    private void report(Status.Dropped dropped, long nowNanos) {
        long fresh = dropped.count() - reportedDrops.getOrDefault(dropped.reason(), 0L);
        Long last = reportedNanos.get(dropped.reason());
        if (fresh > 0 && !dropped.reason().isRoutine() && (last == null || nowNanos - last >= DROP_REPORT_NANOS)) {
            reportedDrops.put(dropped.reason(), dropped.count());
            reportedNanos.put(dropped.reason(), nowNanos);
            String source = dropped.lastSource().map(MacAddress::toString).orElse("");
            tell(
                    WARNING,
                    "frames-dropped",
                    "dropped " + fresh + " as " + dropped.reason().label()
                            + (source.isEmpty() ? "" : ", last from " + source) + ": "
                            + dropped.reason().meaning(),
                    Map.of("reason", dropped.reason().label(), "frames", fresh, "lastSource", source));
        }
    }

    private void tell(Event.Severity severity, String type, String opening, Alarm alarm) {
        String kind = alarm.kind().label();
        tell(severity, type, opening + kind + ": " + alarm.detail(), Map.of("kind", kind, "detail", alarm.detail()));
    }

    private void tell(Event.Severity severity, String type, String message, Map<String, ?> fields) {
        log.accept(message);
        events.accept(new Event(severity, type, message, fields));
    }
}
