package org.cep.bench.lab;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;
import org.cep.core.frame.FrameSink;

/**
 * Holds a path to its promise that each frame arrives with the same bytes, once and in order. A frame that is altered
 * or overtaken counts as lost, and whatever arrives in its place as unexpected.
 */
public final class DeliveryCheck implements Tap.Listener {
    /** Frames still on their way count as lost. */
    public record Totals(long sent, long delivered, long unexpected) {
        public long lost() {
            return sent - delivered;
        }

        public Totals plus(Totals other) {
            return new Totals(sent + other.sent, delivered + other.delivered, unexpected + other.unexpected);
        }
    }

    private static final class Pending {
        final byte[] frame;
        final long number;
        final long sentNanos = System.nanoTime();

        Pending(byte[] frame, long number) {
            this.frame = frame;
            this.number = number;
        }
    }

    private final Deque<Pending> onTheirWay = new ArrayDeque<>();
    private final Histogram delays = new Histogram(3);
    private long sent;
    private long delivered;
    private long unexpected;
    private long lastDelivered;

    /** A sink that enters each frame here on its way to the given one. One thread at a time may use it. */
    public FrameSink through(FrameSink path) {
        return (frame, length) -> {
            expect(Arrays.copyOf(frame, length));
            return path.send(frame, length);
        };
    }

    private synchronized void expect(byte[] frame) {
        onTheirWay.add(new Pending(frame, ++sent));
    }

    @Override
    public synchronized void arrived(byte[] frame, int length, long nanos) {
        for (Pending pending : onTheirWay) {
            if (Arrays.equals(pending.frame, 0, pending.frame.length, frame, 0, length)) {
                delivered++;
                lastDelivered = pending.number;
                delays.recordValue(Math.max(0, nanos - pending.sentNanos));
                forgetUpTo(pending.number);
                notifyAll();
                return;
            }
        }
        unexpected++;
    }

    /** Waits until at most so many frames are on their way. After too long it gives them all up, and returns false. */
    public synchronized boolean settle(int atMost, Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        while (onTheirWay.size() > atMost) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                onTheirWay.clear();
                return false;
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            } catch (InterruptedException e) {
                throw Await.interrupted(e);
            }
        }
        return true;
    }

    /** The number, counted from 1, of the last frame that arrived. */
    public synchronized long lastDelivered() {
        return lastDelivered;
    }

    public synchronized Totals totals() {
        return new Totals(sent, delivered, unexpected);
    }

    /** From just before each frame was sent until the tap had it, in nanoseconds. */
    public synchronized Histogram delays() {
        return delays.copy();
    }

    private void forgetUpTo(long number) {
        while (!onTheirWay.isEmpty() && onTheirWay.getFirst().number <= number) {
            onTheirWay.removeFirst();
        }
    }
}
