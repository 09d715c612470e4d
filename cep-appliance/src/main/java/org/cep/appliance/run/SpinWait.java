package org.cep.appliance.run;

import java.time.Duration;
import org.cep.appliance.port.FrameSource;

/**
 * Stays awake for a moment after each frame, giving way to any other thread. Sampled Values follow each other closely,
 * and waking an idle core costs more than sealing a frame.
 */
final class SpinWait {
    /** A turn given away for this long went to a busy thread, which a sleeper would have preempted. */
    private static final long CROWDED_NANOS = 1_000_000;

    private static final long REST_NANOS = 50_000_000;

    private final FrameSource frameSource;
    private final long spinNanos;
    private long restUntilNanos = System.nanoTime();
    private long frameNanos;
    private boolean expecting;

    SpinWait(FrameSource frameSource, Duration spin) {
        this.frameSource = frameSource;
        this.spinNanos = spin.toNanos();
    }

    void expectMore(long nowNanos) {
        frameNanos = nowNanos;
        expecting = spinNanos > 0 && nowNanos - restUntilNanos >= 0;
    }

    void standDown() {
        expecting = false;
    }

    /** As {@link FrameSource#await}. */
    int next() {
        int due = watch();
        return due != 0 ? due : frameSource.await();
    }

    /** Returns the ports that are due, or 0 once the moment has passed. */
    @SuppressWarnings("ThreadPriorityCheck") // the yield is the point
    int watch() {
        while (expecting) {
            int due = frameSource.look();
            if (due != 0) {
                return due;
            }
            long before = System.nanoTime();
            Thread.yield();
            long now = System.nanoTime();
            boolean crowded = now - before > CROWDED_NANOS;
            if (crowded) {
                restUntilNanos = now + REST_NANOS;
            }
            expecting = !crowded && now - frameNanos < spinNanos;
        }
        return 0;
    }
}
