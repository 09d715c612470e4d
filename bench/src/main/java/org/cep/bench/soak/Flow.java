package org.cep.bench.soak;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.HdrHistogram.Histogram;

/** The account of one stream at one subscriber. Its size does not grow with the number of frames. */
public final class Flow {
    /**
     * What became of the frames sent.
     *
     * @param excused lost while a box on the path was down
     * @param lost lost at any other time
     * @param disordered duplicates, and frames that came after a later one; no downtime excuses these
     */
    public record Totals(String name, long delivered, long excused, long lost, long disordered, long altered) {
        public boolean clean() {
            return lost + disordered + altered == 0;
        }
    }

    /** The frames with numbers above {@code after}, up to {@code last}. */
    private record Span(long after, long last) {
        long overlap(Span other) {
            return Math.max(0, Math.min(last, other.last) - Math.max(after, other.after));
        }
    }

    private static final int MAX_INCIDENTS = 4;

    private final String name;
    private final NumberedStream stream;
    private final Deque<Span> downtimes = new ArrayDeque<>();
    private final List<String> incidents = new ArrayList<>();
    private final Histogram delays = new Histogram(3);
    private int boxesDown;
    private long latest;
    private long latestNanos;
    private long delivered;
    private long excused;
    private long lost;
    private long disordered;
    private long altered;

    Flow(String name, NumberedStream stream) {
        this.name = name;
        this.stream = stream;
    }

    NumberedStream stream() {
        return stream;
    }

    synchronized void arrived(byte[] frame, int length, long nanos) {
        long number = stream.numberOf(frame, length);
        if (number == NumberedStream.ALTERED) {
            altered++;
            note("a frame arrived altered");
        } else if (number <= latest) {
            disordered++;
            note("frame " + number + " arrived after frame " + latest);
        } else {
            missedUpTo(number - 1);
            latest = number;
            latestNanos = nanos;
            delivered++;
            delays.recordValue(Math.max(0, nanos - stream.sentNanos(frame)));
        }
    }

    /** A box on the path is about to go down, and may take with it the frames after this one. */
    synchronized void down(long after) {
        if (boxesDown++ == 0) {
            long accounted = downtimes.isEmpty() ? 0 : downtimes.getLast().last;
            downtimes.add(new Span(Math.max(after, accounted), Long.MAX_VALUE));
        }
    }

    synchronized void up() {
        if (--boxesDown == 0) {
            downtimes.add(new Span(downtimes.removeLast().after, stream.sent()));
        }
    }

    /** Whether there is no point in waiting longer for this frame. */
    synchronized boolean reached(long number) {
        return latest >= number
                || downtimes.stream().anyMatch(span -> span.after < number && number <= span.last)
                || boxesDown > 0;
    }

    /** Counts whatever has not arrived as missed. */
    synchronized void finish() {
        missedUpTo(stream.sent());
    }

    private void missedUpTo(long number) {
        if (number > latest) {
            Span gap = new Span(latest, number);
            long covered = downtimes.stream().mapToLong(gap::overlap).sum();
            long uncovered = number - latest - covered;
            excused += covered;
            lost += uncovered;
            if (uncovered > 0) {
                note(uncovered + " of the frames " + (latest + 1) + " to " + number
                        + " were lost outside any downtime");
            }
            latest = number;
            downtimes.removeIf(span -> span.last <= number);
        }
    }

    private void note(String incident) {
        if (incidents.size() < MAX_INCIDENTS) {
            incidents.add(Instant.now().truncatedTo(ChronoUnit.MILLIS) + " " + name + ": " + incident);
        }
    }

    public synchronized Totals totals() {
        return new Totals(name, delivered, excused, lost, disordered, altered);
    }

    /** The first few faults, each with the time at which it was noticed. */
    synchronized List<String> incidents() {
        return List.copyOf(incidents);
    }

    /** When the latest frame arrived. */
    synchronized long latestNanos() {
        return latestNanos;
    }

    /** From just before sending until the subscriber had the frame, in nanoseconds. */
    synchronized Histogram delays() {
        return delays.copy();
    }
}
