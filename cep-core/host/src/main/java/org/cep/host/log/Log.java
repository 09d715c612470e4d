package org.cep.host.log;

import java.io.PrintStream;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.cep.core.wire.RateLimit;
import org.cep.core.wire.Text;

/** Lines for the operator, written by a thread of their own. When output blocks or floods, lines are counted and lost. */
public final class Log implements Consumer<String> {
    private static final int BACKLOG = 1024;
    private static final int LINES_PER_SECOND = 50;

    private final BlockingQueue<String> lines = new ArrayBlockingQueue<>(BACKLOG);
    private final RateLimit rate = new RateLimit(LINES_PER_SECOND, BACKLOG, System.nanoTime());
    private final AtomicLong lost = new AtomicLong();
    private final AtomicLong unwritten = new AtomicLong();

    public Log(PrintStream out) {
        Thread.ofPlatform().name("log").daemon().start(() -> drain(out));
    }

    @Override
    public void accept(String message) {
        offer(message, admitted());
    }

    /** Logs a last line whatever the rate, and gives the output a moment to take everything. */
    public void finish(String message) {
        offer(message, true);
        for (int i = 0; i < 300 && unwritten.get() > 0; i++) {
            LockSupport.parkNanos(1_000_000);
        }
    }

    private synchronized boolean admitted() {
        return rate.admits(System.nanoTime());
    }

    private void offer(String message, boolean admitted) {
        unwritten.incrementAndGet();
        if (!admitted || !lines.offer(stamped(message))) {
            unwritten.decrementAndGet();
            lost.incrementAndGet();
        }
    }

    private static String stamped(String message) {
        return Instant.now().truncatedTo(ChronoUnit.MILLIS) + " " + Text.printable(message);
    }

    private void drain(PrintStream out) {
        try {
            while (true) {
                // A loss is owned up to even if no line follows it.
                String line = lines.poll(1, TimeUnit.SECONDS);
                long missed = lost.getAndSet(0);
                String note = "(" + missed + " other lines were not logged)";
                if (line != null) {
                    out.println(missed == 0 ? line : line + " " + note);
                    unwritten.decrementAndGet();
                } else if (missed > 0) {
                    out.println(stamped(note));
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
