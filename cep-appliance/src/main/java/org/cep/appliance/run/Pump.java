package org.cep.appliance.run;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.cep.appliance.port.Port;
import org.cep.core.envelope.Passed;
import org.cep.core.frame.Frame;
import org.cep.core.meter.Meters;
import org.cep.core.pipeline.Direction;

/** A data thread's loop: one frame at a time from a port into a direction, with no queue in between. */
final class Pump implements Runnable {
    private final Port from;
    private final Direction direction;
    private final Meters meters;
    private final Lookout lookout;
    private final byte[] buffer = new byte[Frame.MAX_LENGTH];
    private final AtomicLong turns = new AtomicLong();

    Pump(Port from, Direction direction, Meters meters, Duration spin) {
        this.meters = meters;
        this.lookout = new Lookout(from, spin);
        this.from = from;
        this.direction = direction;
    }

    @Override
    public void run() {
        while (true) {
            turn();
        }
    }

    void turn() {
        int length = from.receive(buffer);
        if (length > 0) {
            long now = System.nanoTime();
            // A frame that is held has gone to a worker, which needs the core more.
            if (meters.process(direction, buffer, length, now) != Passed.HELD) {
                lookout.watch(now);
            }
        } else if (length == Port.OVERSIZED) {
            direction.oversized(buffer);
        } else {
            meters.idle(direction, System.nanoTime());
        }
        turns.setRelease(turns.getPlain() + 1);
    }

    /** Rises a few times a second even on a silent link. */
    long turns() {
        return turns.get();
    }
}
