package org.cep.appliance.run;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.cep.appliance.port.FrameSource;
import org.cep.appliance.port.Port;
import org.cep.core.envelope.Passed;
import org.cep.core.frame.Frame;
import org.cep.core.meter.Meters;
import org.cep.core.pipeline.Direction;

/**
 * A data thread's loop: one frame at a time from a port into its direction, with no queue in between. Two ports take
 * turns frame by frame, so a flood at one delays a frame at the other by one frame's work.
 */
final class ForwardingLoop implements Runnable {
    private static final long QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(Port.PATIENCE_MILLIS);

    /** Where the frames of one port go. */
    record Lane(Direction direction, Meters meters) {}

    private final FrameSource frameSource;
    private final Lane[] lanes;
    private final long[] servedNanos;
    private final SpinWait spinWait;
    private final byte[] buffer = new byte[Frame.MAX_LENGTH];
    private final AtomicLong turns = new AtomicLong();

    /** The lanes are in the order of the intake's ports. */
    ForwardingLoop(FrameSource frameSource, List<Lane> lanes, Duration spin) {
        this.frameSource = frameSource;
        this.lanes = lanes.toArray(Lane[]::new);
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

    private void serve(Lane lane, int length, long nowNanos) {
        if (length == Port.OVERSIZED) {
            lane.direction.oversized(buffer);
        } else if (length == 0) {
            lane.meters.idle(lane.direction, nowNanos);
        } else if (lane.meters.process(lane.direction, buffer, length, nowNanos) == Passed.HELD) {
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
