package org.cep.appliance.run;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.cep.appliance.port.ArrivalClock;
import org.cep.appliance.port.FrameSource;
import org.cep.appliance.port.Port;
import org.cep.appliance.run.LoadMeter.Load;
import org.cep.core.datapath.Direction;
import org.cep.core.frame.Frame;
import org.cep.host.linux.KernelClock;

/**
 * Moves one frame at a time from a port into its direction, with no queue in between. Two ports take turns frame by
 * frame, so a flood at one delays a frame at the other by one frame's work. The loop and its directions belong to the
 * thread that has {@linkplain #enter entered} it.
 */
final class ForwardingLoop {
    private static final long QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(Port.PATIENCE_MILLIS);

    /** Where the frames of one port go, and how it is told when they came. */
    record Lane(Direction direction, ArrivalClock arrivals) {}

    private final Lane[] lanes;
    private final long[] servedNanos;
    private final long spinNanos;
    private final KernelClock clock = KernelClock.raw();
    private final byte[] buffer = new byte[Frame.MAX_LENGTH];
    private final AtomicBoolean entered = new AtomicBoolean();
    private long frameNanos = clock.nanos();
    private final LoadMeter meter = new LoadMeter(frameNanos);
    private boolean spinning;
    private volatile Load load = Load.LIGHT;

    /** The lanes are in the order of the frame source's ports. After a frame, the loop stays awake for {@code spin}. */
    ForwardingLoop(List<Lane> lanes, Duration spin) {
        this.lanes = lanes.toArray(Lane[]::new);
        servedNanos = lanes.stream().mapToLong(_ -> frameNanos).toArray();
        spinNanos = spin.toNanos();
    }

    /** Returns false if another thread is in the loop. */
    boolean enter() {
        return entered.compareAndSet(false, true);
    }

    /** Only after the ports were found empty, on which the next thread's {@link ArrivalClock#foundEmpty} relies. */
    void leave() {
        load = Load.LIGHT;
        entered.setRelease(false);
    }

    /** Takes one frame from each port that is due. Returns the time at which it began. */
    long serve(FrameSource frameSource, int due) {
        long now = clock.nanos();
        for (int i = 0; i < lanes.length; i++) {
            if ((due & 1 << i) != 0) {
                forward(frameSource, i, frameSource.take(i, buffer), now);
            }
        }
        // Everything else comes after the frames have been sent on.
        for (int i = 0; i < lanes.length; i++) {
            if (now - servedNanos[i] >= QUIET_NANOS) {
                forward(frameSource, i, 0, now);
            }
        }
        spinning = now - frameNanos < spinNanos;
        Load measured = meter.load(now);
        if (load != measured) {
            load = measured;
        }
        return now;
    }

    boolean isSpinning() {
        return spinning;
    }

    /** For any thread. Always light while no thread is in the loop, or none would come. */
    Load load() {
        return load;
    }

    private void forward(FrameSource frameSource, int port, int length, long nowNanos) {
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
            meter.countFrame(nowNanos);
        }
    }
}
