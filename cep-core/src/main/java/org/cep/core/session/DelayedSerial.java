package org.cep.core.session;

import java.util.ArrayDeque;
import java.util.Deque;

/** The highest directory serial that was noted at least some time ago. */
public final class DelayedSerial {
    private record Noted(long serial, long nanos) {}

    private final long delayNanos;
    private final Deque<Noted> pending = new ArrayDeque<>();
    private long serial;

    public DelayedSerial(long delayNanos) {
        this.delayNanos = delayNanos;
    }

    public void note(long newSerial, long nowNanos) {
        if (newSerial > (pending.isEmpty() ? serial : pending.getLast().serial)) {
            pending.add(new Noted(newSerial, nowNanos));
        }
    }

    /** Returns whether {@link #get} has changed. */
    public boolean advance(long nowNanos) {
        long before = serial;
        while (!pending.isEmpty() && nowNanos - pending.getFirst().nanos >= delayNanos) {
            serial = pending.removeFirst().serial;
        }
        return serial != before;
    }

    public long get() {
        return serial;
    }
}
