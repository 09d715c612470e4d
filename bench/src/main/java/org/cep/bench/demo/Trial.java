package org.cep.bench.demo;

import java.util.List;
import java.util.SortedMap;
import org.cep.bench.lab.DeliveryCheck;

/**
 * What happened in one run of the bay.
 *
 * @param tripNanos for each fault that opened the breaker, from its first sample to the I/O box's command, ascending
 * @param transitNanos the median time of a sample from the merging unit to the relay
 */
record Trial(
        DeliveryCheck.Totals samples,
        DeliveryCheck.Totals goose,
        int faults,
        List<Long> tripNanos,
        long transitNanos,
        Attack forgery,
        Attack replay,
        Crash crash) {

    /** What became of a real trip after kill -9 of every CEP's process. */
    enum Crash {
        NOT_TRIED,
        TRIP_CROSSED,
        TRIP_LOST
    }

    /**
     * A stranger's attempt to open the breaker.
     *
     * @param reached how many of its frames came to the I/O box
     * @param blocked what the I/O box's CEP counted meanwhile, by reason
     */
    public record Attack(int sent, long reached, boolean openedBreaker, SortedMap<String, Long> blocked) {
        long blockedInAll() {
            return blocked.values().stream().mapToLong(Long::longValue).sum();
        }
    }
}
