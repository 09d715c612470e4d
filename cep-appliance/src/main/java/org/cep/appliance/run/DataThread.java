package org.cep.appliance.run;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.cep.appliance.port.FrameSource;
import org.cep.appliance.run.LoadMeter.Load;
import org.cep.appliance.tuning.RealTimeBudget;
import org.cep.appliance.tuning.ThreadCores;

/**
 * A thread that waits for frames, and works a {@link ForwardingLoop} until the ports are empty again. A loop may have
 * two of them, on different cores. A frame wakes both and the first takes it, so it is not held up by one core that is
 * slow to wake or is inside a kernel thread that will not yield. Under load, whichever is in the loop stays there, and
 * the other sleeps.
 */
final class DataThread {
    /** At a high frame rate, how long frames gather after the ports were found empty. */
    private static final long BATCH_NANOS = 100_000;

    private final ForwardingLoop loop;
    private final FrameSource frameSource;

    private final Backoff backoff = new Backoff();
    private final AtomicLong turns = new AtomicLong();

    private boolean working;
    private boolean alone;

    DataThread(ForwardingLoop loop, FrameSource frameSource) {
        this.loop = loop;
        this.frameSource = frameSource;
    }

    void run(RealTimeBudget budget, ThreadCores threadCores) {
        while (true) {
            turn(budget, threadCores);
        }
    }

    void turn(RealTimeBudget budget, ThreadCores threadCores) {
        int due = working ? frameSource.look() : 0;
        if (working && due == 0 && !loop.isSpinning()) {
            switch (loop.load()) {
                case LIGHT -> leave();
                case HEAVY -> due = frameSource.await();
                case HIGH_RATE -> LockSupport.parkNanos(BATCH_NANOS);
            }
        }
        if (!working && loop.load() == Load.LIGHT) {
            due = frameSource.await();
            working = loop.enter();
        }
        if (working) {
            budget.account(loop.serve(frameSource, due));
        } else {
            LockSupport.parkNanos(backoff.afterMiss(loop.load() != Load.LIGHT, System.nanoTime()));
        }
        if (alone != (working && loop.load() != Load.LIGHT)) {
            alone = !alone;
            threadCores.set(alone);
        }
        turns.setRelease(turns.getPlain() + 1);
    }

    /** Rises a few times a second even on a silent link. */
    long turns() {
        return turns.get();
    }

    /** Lets the other thread in. The next turn begins with a wait. */
    void leave() {
        if (working) {
            working = false;
            loop.leave();
        }
    }
}
