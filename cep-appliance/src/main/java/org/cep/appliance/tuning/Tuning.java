package org.cep.appliance.tuning;

import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;

/**
 * The data threads' claims on the processor.
 *
 * @param cpus empty, or the core for the outbound direction and the core for the inbound one
 * @param realtimePriority a SCHED_FIFO priority from 1 to 99, 0 for ordinary scheduling, or empty for the usual
 *     priority wherever it is allowed
 * @param spinAfterFrame how long a thread looks for another frame before it sleeps
 */
public record Tuning(List<Integer> cpus, OptionalInt realtimePriority, Duration spinAfterFrame) {
    public static final Tuning DEFAULT = new Tuning(List.of(), OptionalInt.empty(), Duration.ZERO);

    /** The spin of a thread that never sleeps. */
    public static final Duration BUSY_POLL = Duration.ofNanos(Long.MAX_VALUE);

    private static final int CORES_FOR_TWO_THREADS = 4;

    /** Whether, at this real-time priority, two threads wait for each frame. Linux moves an ordinary one off a busy core. */
    public boolean waitsOnTwoCores(int priority, int cores) {
        return priority > 0 && cores > 1 && cpus.isEmpty() && spinAfterFrame.isZero();
    }

    /** Whether one loop serves both directions, because two would only take a core from each other. */
    public boolean sharesLoop(int cores) {
        return cpus.isEmpty() ? cores < CORES_FOR_TWO_THREADS : cpus.getFirst().equals(cpus.getLast());
    }
}
