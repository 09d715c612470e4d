package org.cep.host.log;

import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.cep.core.wire.Text;
import org.cep.host.cli.Failures;
import org.jspecify.annotations.Nullable;

/** The thread and backlog of one destination, so that a stuck collector holds up no other. A failed write is retried. */
final class EventQueue {
    private static final int BACKLOG = 1024;
    private static final int RETRY_MILLIS = 500;
    private static final Event MISSED =
            new Event(Event.Severity.WARNING, "events-missed", "events came too fast to be written", Map.of());

    private record Entry(Event event, Instant time) {}

    private final BlockingQueue<Entry> entries = new ArrayBlockingQueue<>(BACKLOG);
    private final AtomicLong missed = new AtomicLong();
    private final AtomicLong unwritten = new AtomicLong();
    private final Destination destination;
    private final String program;
    private final String source;
    private final Consumer<String> log;
    private final Thread thread;
    private volatile @Nullable String failure;
    private long sequence;

    EventQueue(Destination destination, String program, String source, Consumer<String> log) {
        this.destination = destination;
        this.program = program;
        this.source = source;
        this.log = log;
        thread = Thread.ofPlatform().name("events").daemon().start(this::drain);
    }

    void offer(Event event, Instant time, boolean admitted) {
        unwritten.incrementAndGet();
        if (!admitted || !entries.offer(new Entry(event, time))) {
            unwritten.decrementAndGet();
            missed.incrementAndGet();
        }
    }

    Optional<String> failure() {
        return Optional.ofNullable(failure);
    }

    boolean isSettled() {
        return unwritten.get() == 0 || failure != null;
    }

    void stop() {
        thread.interrupt();
    }

    private void drain() {
        try (Closeable _ = destination::close) {
            while (true) {
                Entry entry = entries.poll(1, TimeUnit.SECONDS);
                if (entry != null) {
                    deliver(entry);
                    unwritten.decrementAndGet();
                } else if (missed.get() > 0) {
                    deliver(new Entry(MISSED, Instant.now()));
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (IOException e) {
            log.accept("cannot close " + destination + ": " + Failures.describe(e));
        }
    }

    private void deliver(Entry entry) throws InterruptedException {
        String time = entry.time.truncatedTo(ChronoUnit.MILLIS).toString();
        long skipped = missed.getAndSet(0);
        sequence += skipped + 1;
        String json = entry.event.json(time, program, source, sequence, skipped);
        while (!tryWrite(entry.event, time, json)) {
            Thread.sleep(RETRY_MILLIS);
        }
    }

    private boolean tryWrite(Event event, String time, String json) {
        try {
            destination.write(event, time, sequence, json);
            if (failure != null) {
                log.accept("events reach " + destination + " again");
            }
            failure = null;
            return true;
        } catch (IOException e) {
            String why = Text.printable("events do not reach " + destination + ": " + Failures.describe(e));
            if (failure == null) {
                log.accept(why);
            }
            failure = why;
            return false;
        }
    }
}
