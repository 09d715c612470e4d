package org.cep.simulation;

import java.util.Locale;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** True time, which no simulated process can read, and everything that is due to happen. */
final class Clock {
    static final long MICRO = 1_000;
    static final long MILLI = 1_000_000;
    static final long SECOND = 1_000_000_000;
    static final long NEVER = Long.MAX_VALUE / 2;

    private record Event(long at, long order, Runnable action) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return at != other.at ? Long.compare(at, other.at) : Long.compare(order, other.order);
        }
    }

    private final PriorityQueue<Event> events = new PriorityQueue<>();
    private final @Nullable Consumer<String> trace;
    private long now;
    private long order;

    Clock(@Nullable Consumer<String> trace) {
        this.trace = trace;
    }

    static String show(long time) {
        return String.format(Locale.ROOT, "%.6f", time / 1e9);
    }

    long now() {
        return now;
    }

    /** Events at one instant happen in the order in which they were scheduled. */
    void at(long time, Runnable action) {
        events.add(new Event(Math.max(time, now), order++, action));
    }

    void after(long delay, Runnable action) {
        at(now + delay, action);
    }

    void runFor(long duration) {
        long end = now + duration;
        while (!events.isEmpty() && events.peek().at <= end) {
            Event event = events.poll();
            now = Math.max(now, event.at);
            event.action.run();
        }
        now = end;
    }

    /** Lets time pass with nothing running. What fell due meanwhile happens next. */
    void skip(long duration) {
        now += duration;
    }

    /** The line is made only when someone reads the trace, so making it must change nothing. */
    void note(Supplier<String> line) {
        if (trace != null) {
            trace.accept(show(now) + " " + line.get());
        }
    }

    void require(boolean promise, Supplier<String> broken) {
        if (!promise) {
            throw new AssertionError("at " + show(now) + ": " + broken.get());
        }
    }
}
