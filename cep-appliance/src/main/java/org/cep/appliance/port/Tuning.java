package org.cep.appliance.port;

import java.time.Duration;
import java.util.List;

/**
 * Optional claims on the processor for the two data threads.
 *
 * @param cpus empty, or the core for the outbound thread and the core for the inbound one
 * @param realtimePriority a SCHED_FIFO priority from 1 to 99, or 0 for ordinary scheduling
 * @param busyPoll whether to spin on the receive ring instead of sleeping (af-packet only)
 * @param spinAfterFrame how long a thread looks for another frame before it sleeps
 */
public record Tuning(List<Integer> cpus, int realtimePriority, boolean busyPoll, Duration spinAfterFrame) {
    public static final Tuning NONE = new Tuning(List.of(), 0, false, Duration.ofNanos(100_000));
}
