package org.cep.appliance.run;

import java.time.Duration;
import org.cep.appliance.port.Port;

/**
 * Stays awake for a moment after each frame, giving way to any other thread. Synchronised merging units send in bursts,
 * and waking an idle core costs more than sealing a frame.
 */
final class Lookout {
    /** A turn given away for this long went to a busy thread, which a sleeper would have preempted. */
    private static final long CROWDED_NANOS = 1_000_000;

    private static final long REST_NANOS = 50_000_000;

    private final Port port;
    private final long spinNanos;
    private long restUntilNanos = System.nanoTime();

    Lookout(Port port, Duration spin) {
        this.port = port;
        this.spinNanos = spin.toNanos();
    }

    /** Returns when another frame is there or the moment has passed. */
    @SuppressWarnings("ThreadPriorityCheck") // the yield is the point
    void watch(long sinceNanos) {
        long now = sinceNanos;
        while (now - restUntilNanos >= 0 && now - sinceNanos < spinNanos && !port.hasFrame()) {
            long before = now;
            Thread.yield();
            now = System.nanoTime();
            if (now - before > CROWDED_NANOS) {
                restUntilNanos = now + REST_NANOS;
            }
        }
    }
}
