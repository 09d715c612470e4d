package org.cep.bench.devices;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.cep.core.frame.FrameSink;

/** Sends each change of state at once, and repeats it after 4, 8, 16 ... ms, and in the end once a second. */
public final class GoosePublisher implements AutoCloseable {
    private static final long FIRST_GAP_MILLIS = 4;
    private static final long LAST_GAP_MILLIS = 1000;
    private static final int GAPS_TO_LIVE = 3;

    private final Goose.ControlBlock block;
    private final FrameSink port;
    private final Activity activity = new Activity("goose-publisher", this::repeat);

    private List<Boolean> values = List.of();
    private Instant changed = Instant.EPOCH;
    private long stNum;
    private long sqNum;
    private long gapMillis;
    private long dueNanos;

    public GoosePublisher(Goose.ControlBlock block, FrameSink port) {
        this.block = block;
        this.port = port;
    }

    /** Announces the first state, and starts the repetitions. */
    public void start(List<Boolean> first) {
        publish(first);
        activity.start();
    }

    /** Sends from the caller's thread, so that a trip waits for no other. */
    public synchronized void publish(List<Boolean> state) {
        if (!activity.running()) {
            return;
        }
        values = List.copyOf(state);
        changed = Instant.now();
        stNum++;
        sqNum = 0;
        gapMillis = FIRST_GAP_MILLIS;
        send();
        activity.wake();
    }

    public synchronized long stNum() {
        return stNum;
    }

    private void repeat() {
        while (activity.running()) {
            LockSupport.parkNanos(repeatIfDue());
        }
    }

    private synchronized long repeatIfDue() {
        if (System.nanoTime() - dueNanos >= 0) {
            sqNum++;
            gapMillis = Math.min(2 * gapMillis, LAST_GAP_MILLIS);
            send();
        }
        return dueNanos - System.nanoTime();
    }

    private void send() {
        byte[] frame = new Goose(block, GAPS_TO_LIVE * gapMillis, changed, stNum, sqNum, values).encode();
        dueNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(gapMillis);
        port.send(frame, frame.length);
    }

    @Override
    public void close() {
        activity.stop();
    }
}
