package org.cep.host.log;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.cep.core.wire.RateLimit;

/** Sends security events wherever the settings say. No caller waits, and a flood of one type cannot hide another. */
public final class Events implements Consumer<Event>, AutoCloseable {
    static final int PER_SECOND = 10;
    static final int BURST = 200;

    private final List<EventQueue> queues = new ArrayList<>();
    private final Map<String, RateLimit> rates = new HashMap<>();

    /**
     * Starts nothing if no destination is set.
     *
     * @param source the name of this CEP or authority
     * @param log hears when a destination fails and when it works again
     */
    public Events(EventSettings settings, String program, String source, Consumer<String> log) {
        Consumer<Destination> add = destination -> queues.add(new EventQueue(destination, program, source, log));
        settings.file().ifPresent(path -> add.accept(new EventFile(path, EventFile.MAX_BYTES)));
        settings.syslog().ifPresent(syslog -> add.accept(new SyslogClient(syslog, program, source)));
        if (settings.stderr()) {
            add.accept((_, _, _, json) -> System.err.println(json));
        }
    }

    @Override
    public void accept(Event event) {
        if (!queues.isEmpty()) {
            boolean admitted = admits(event.type());
            Instant time = Instant.now();
            queues.forEach(queue -> queue.offer(event, time, admitted));
        }
    }

    /** Why events are not reaching a destination, for each that is failing now. */
    public List<String> failures() {
        return queues.stream().flatMap(queue -> queue.failure().stream()).toList();
    }

    /** Gives the destinations a moment to take what is queued. */
    @Override
    public void close() {
        for (int i = 0; i < 300 && !queues.stream().allMatch(EventQueue::isSettled); i++) {
            LockSupport.parkNanos(1_000_000);
        }
        queues.forEach(EventQueue::stop);
    }

    private synchronized boolean admits(String type) {
        long now = System.nanoTime();
        return rates.computeIfAbsent(type, _ -> new RateLimit(PER_SECOND, BURST, now))
                .admits(now);
    }
}
