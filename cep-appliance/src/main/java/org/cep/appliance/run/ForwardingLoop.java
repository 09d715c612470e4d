package org.cep.appliance.run;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.cep.appliance.port.FrameSource;
import org.cep.appliance.port.Port;
import org.cep.core.datapath.Direction;
import org.cep.core.envelope.Passed;
import org.cep.core.frame.Frame;

/**
 * A data thread's loop: one frame at a time from a port into its direction, with no queue in between. Two ports take
 * turns frame by frame, so a flood at one delays a frame at the other by one frame's work.
 */
final class ForwardingLoop implements Runnable {
    private static final long QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(Port.PATIENCE_MILLIS);

    private final FrameSource frameSource;
    private final Direction[] lanes;
    private final long[] servedNanos;
    private final SpinWait spinWait;
    private final byte[] buffer = new byte[Frame.MAX_LENGTH];
    private final AtomicLong turns = new AtomicLong();

    /** The lanes are in the order of the intake's ports. */
    ForwardingLoop(FrameSource frameSource, List<Direction> lanes, Duration spin) {
        this.frameSource = frameSource;
        this.lanes = lanes.toArray(Direction[]::new);
        servedNanos = lanes.stream().mapToLong(_ -> System.nanoTime()).toArray();
        spinWait = new SpinWait(frameSource, spin);
    }

    @Override
    public void run() {
        while (true) {
            turn();
        }
    }

    void turn() {
        int due = spinWait.next();
        long now = System.nanoTime();
        for (int i = 0; i < lanes.length; i++) {
            boolean isDue = (due & 1 << i) != 0;
            if (isDue || now - servedNanos[i] >= QUIET_NANOS) {
                servedNanos[i] = now;
                serve(lanes[i], isDue ? frameSource.take(i, buffer) : 0, now);
            }
        }
        turns.setRelease(turns.getPlain() + 1);
    }

    private void serve(Direction lane, int length, long nowNanos) {
        if (length == Port.OVERSIZED) {
            lane.oversized(buffer);
        } else if (length == 0) {
            lane.idle(nowNanos);
        } else if (lane.process(buffer, length, nowNanos, nowNanos) == Passed.HELD) {
            // The frame has gone to a worker, which needs the core more.
            spinWait.standDown();
        } else {
            spinWait.expectMore(nowNanos);
        }
    }

    /** Rises a few times a second even on a silent link. */
    long turns() {
        return turns.get();
    }
}
