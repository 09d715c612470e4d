package org.cep.appliance.run;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;
import org.cep.appliance.port.ArrivalClock;
import org.cep.appliance.port.FrameSource;
import org.cep.appliance.port.Port;
import org.cep.appliance.tuning.CoreFollower;
import org.cep.appliance.tuning.RealTimeBudget;
import org.cep.core.datapath.Direction;
import org.cep.core.frame.Frame;
import org.cep.host.linux.KernelClock;

/**
 * A data thread's loop: one frame at a time from a port into its direction, with no queue in between. Two ports take
 * turns frame by frame, so a flood at one delays a frame at the other by one frame's work.
 */
final class ForwardingLoop {
    private static final long QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(Port.PATIENCE_MILLIS);

    /** At a high frame rate, how long frames gather after the ports were found empty. */
    private static final long BATCH_NANOS = 100_000;

    /** Where the frames of one port go, and how it is told when and on which core they came. */
    record Lane(Direction direction, ArrivalClock arrivals, IntSupplier arrivalCore) {}

    private final FrameSource frameSource;
    private final Lane[] lanes;
    private final long[] servedNanos;
    private final long spinNanos;
    private final KernelClock clock = KernelClock.raw();
    private final byte[] buffer = new byte[Frame.MAX_LENGTH];
    private final AtomicLong turns = new AtomicLong();
    private long frameNanos = clock.nanos();
    private final FrameRate rate = new FrameRate(frameNanos);
    private int latestPort;
    private boolean spinning;
    private boolean batching;

    /** The lanes are in the order of the source's ports. After a frame, the loop stays awake for {@code spin}. */
    ForwardingLoop(FrameSource frameSource, List<Lane> lanes, Duration spin) {
        this.frameSource = frameSource;
        this.lanes = lanes.toArray(Lane[]::new);
        servedNanos = lanes.stream().mapToLong(_ -> frameNanos).toArray();
        spinNanos = spin.toNanos();
    }

    void run(RealTimeBudget budget, CoreFollower follower) {
        while (true) {
            turn(budget, follower);
        }
    }

    void turn(RealTimeBudget budget, CoreFollower follower) {
        int due = frameSource.look();
        boolean rests = due == 0 && !spinning;
        if (rests && batching) {
            LockSupport.parkNanos(BATCH_NANOS);
        } else if (rests) {
            due = frameSource.await();
        }

        long now = clock.nanos();
        for (int i = 0; i < lanes.length; i++) {
            if ((due & 1 << i) != 0) {
                serve(i, frameSource.take(i, buffer), now);
            }
        }
        // Everything else comes after the frames have been sent on.
        for (int i = 0; i < lanes.length; i++) {
            if (now - servedNanos[i] >= QUIET_NANOS) {
                serve(i, 0, now);
            }
        }
        spinning = now - frameNanos < spinNanos;
        batching = rate.isHigh(now);
        if (rests) {
            follower.rested(now);
        }
        if (frameNanos == now) {
            follower.served(lanes[latestPort].arrivalCore.getAsInt(), batching, now);
        }

        budget.account(now);
        turns.setRelease(turns.getPlain() + 1);
    }

    private void serve(int port, int length, long nowNanos) {
        Lane lane = lanes[port];
        servedNanos[port] = nowNanos;
        if (length == Port.OVERSIZED) {
            lane.direction.oversized(buffer);
        } else if (length == 0) {
            lane.direction.idle(nowNanos);
            lane.arrivals.foundEmpty();
        } else {
            long arrivalNanos = lane.arrivals.arrivalNanos(frameSource.receivedWallNanos(port), nowNanos);
            lane.direction.process(buffer, length, arrivalNanos, nowNanos);
            frameNanos = nowNanos;
            latestPort = port;
            rate.countFrame(nowNanos);
        }
    }

    /** Rises a few times a second even on a silent link. */
    long turns() {
        return turns.get();
    }
}
