package org.cep.appliance.tuning;

import java.time.Duration;
import java.util.List;

/**
 * Optional claims on the processor for the data threads.
 *
 * @param cpus empty, or the core for the outbound direction and the core for the inbound one
 * @param realtimePriority a SCHED_FIFO priority from 1 to 99, or 0 for ordinary scheduling
 * @param busyPoll whether to spin on the receive ring instead of sleeping (af-packet only)
 * @param spinAfterFrame how long a thread looks for another frame before it sleeps
 */
public record Tuning(List<Integer> cpus, int realtimePriority, boolean busyPoll, Duration spinAfterFrame) {
    /** Stays awake from one frame to the next at 2,400 frames/s and above. */
    public static final Tuning NONE = new Tuning(List.of(), 0, false, Duration.ofNanos(500_000));

    private static final int CORES_FOR_TWO_THREADS = 4;

    /** Whether one thread serves both directions, because two would only take a core from each other. */
    public boolean sharesThread(int cores) {
        return cpus.isEmpty() ? cores < CORES_FOR_TWO_THREADS : cpus.getFirst().equals(cpus.getLast());
    }
}
