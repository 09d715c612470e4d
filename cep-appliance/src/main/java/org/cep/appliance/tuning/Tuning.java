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

    /** Whether a thread with this real-time priority goes to the core where its frames arrive. Linux moves ordinary ones itself. */
    public boolean followsFrames(int priority) {
        return priority > 0 && cpus.isEmpty() && spinAfterFrame.isZero();
    }

    /** Whether one thread serves both directions, because two would only take a core from each other. */
    public boolean sharesThread(int cores) {
        return cpus.isEmpty() ? cores < CORES_FOR_TWO_THREADS : cpus.getFirst().equals(cpus.getLast());
    }
}
