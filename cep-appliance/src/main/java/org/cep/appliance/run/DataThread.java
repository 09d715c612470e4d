package org.cep.appliance.run;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.cep.appliance.port.FrameSource;
import org.cep.appliance.tuning.Placement;
import org.cep.appliance.tuning.RealTimeBudget;

/**
 * A thread that waits for frames, and works a {@link ForwardingLoop} until the ports are empty again. A loop may have
 * two of them, on different cores. A frame wakes both and the first takes it, so it is not held up by one core that is
 * slow to wake or is inside a kernel thread that will not yield.
 */
final class DataThread {
    /** At a high frame rate, how long frames gather after the ports were found empty. */
    private static final long BATCH_NANOS = 100_000;

    /** How long the thread that came second stays away. The ports would wake it at once, while the other empties them. */
    private static final long SECOND_NANOS = 100_000;

    /** The same at a high frame rate, when the other thread does not leave the loop. */
    private static final long SECOND_AT_HIGH_RATE_NANOS = 20_000_000;

    private final ForwardingLoop loop;
    private final FrameSource frameSource;

    private final AtomicLong turns = new AtomicLong();
    private boolean working;
    private boolean highRate;

    DataThread(ForwardingLoop loop, FrameSource frameSource) {
        this.loop = loop;
        this.frameSource = frameSource;
    }

    void run(RealTimeBudget budget, Placement placement) {
        while (true) {
            turn(budget, placement);
        }
    }

    void turn(RealTimeBudget budget, Placement placement) {
        int due = working ? frameSource.look() : 0;
        if (working && due == 0 && !loop.isSpinning()) {
            rest();
        }
        if (!working) {
            due = frameSource.await();
            working = loop.enter();
        }
        if (working) {
            budget.account(loop.serve(frameSource, due));
            if (highRate != loop.isAtHighRate()) {
                highRate = !highRate;
                placement.set(highRate);
            }
        } else {
            LockSupport.parkNanos(loop.isAtHighRate() ? SECOND_AT_HIGH_RATE_NANOS : SECOND_NANOS);
        }
        turns.setRelease(turns.getPlain() + 1);
    }

    /** Rises a few times a second even on a silent link. */
    long turns() {
        return turns.get();
    }

    private void rest() {
        if (highRate) {
            LockSupport.parkNanos(BATCH_NANOS);
        } else {
            working = false;
            loop.leave();
        }
    }
}
