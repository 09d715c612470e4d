package org.cep.appliance.run;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.cep.appliance.status.Status;
import org.cep.core.envelope.Drop;
import org.cep.core.keying.Alarm;
import org.cep.core.keying.Timing;

/** Logs what has changed between one status and the next. Data threads never log; this speaks for them. */
final class Journal {
    private static final long DROP_REPORT_NANOS = 10_000_000_000L;

    /** Drops that a healthy bus has all day. */
    private static final Set<Drop> EXPECTED = EnumSet.of(Drop.RULE, Drop.NOT_SUBSCRIBED, Drop.DUPLICATE);

    private final Consumer<String> log;
    private final Map<Drop, Long> reportedDrops = new EnumMap<>(Drop.class);
    private final Map<Drop, Long> reportedNanos = new EnumMap<>(Drop.class);
    private Set<Alarm> alarms = Set.of();
    private long observedNanos;
    private long serial;
    private boolean ready;

    Journal(Consumer<String> log) {
        this.log = log;
    }

    /** A status takes the control thread's time, so one a second will do once the CEP is ready. */
    boolean isDue(long nowNanos) {
        return !ready || nowNanos - observedNanos >= Timing.BEAT_NANOS;
    }

    void observe(Status status, long nowNanos) {
        observedNanos = nowNanos;
        if (serial != status.keying().directorySerial()) {
            serial = status.keying().directorySerial();
            log.accept("directory " + serial + " of bus " + status.membership().bus() + " is in force, with "
                    + status.keying().peers().size() + " peers");
        }
        if (ready != status.ready()) {
            ready = status.ready();
            log.accept(ready ? "ready: keyed with every peer" : "not ready: " + status.whyNotReady());
        }
        Set<Alarm> now = new LinkedHashSet<>(status.alarms());
        now.stream()
                .filter(alarm -> !alarms.contains(alarm))
                .forEach(alarm -> log.accept("alarm " + alarm.kind().label() + ": " + alarm.detail()));
        alarms.stream()
                .filter(alarm -> !now.contains(alarm))
                .forEach(alarm -> log.accept("cleared " + alarm.kind().label() + ": " + alarm.detail()));
        alarms = now;
        status.dropped().forEach(dropped -> report(dropped, nowNanos));
    }

    private void report(Status.Dropped dropped, long nowNanos) {
        long fresh = dropped.count() - reportedDrops.getOrDefault(dropped.reason(), 0L);
        Long last = reportedNanos.get(dropped.reason());
        if (fresh > 0
                && !EXPECTED.contains(dropped.reason())
                && (last == null || nowNanos - last >= DROP_REPORT_NANOS)) {
            reportedDrops.put(dropped.reason(), dropped.count());
            reportedNanos.put(dropped.reason(), nowNanos);
            log.accept("dropped " + fresh + " as " + dropped.reason().label()
                    + dropped.lastSource()
                            .map(source -> ", last from " + source)
                            .orElse("") + ": " + dropped.reason().meaning());
        }
    }
}
