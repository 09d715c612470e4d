package org.cep.bench.speed;

import java.util.Locale;
import org.cep.bench.report.Distribution;
import org.cep.bench.report.Row;

/**
 * What became of a flow.
 *
 * @param delay from the time at which each frame was due, so a sender that falls behind hides nothing
 * @param lateness the part of the delay that passed before each tick's first frame was sent
 * @param probeDrops frames that arrived, but were lost because the measuring side read too slowly
 */
record Delivery(
        long sent,
        long lost,
        long longestLossRun,
        long outOfOrder,
        long probeDrops,
        Distribution delay,
        Distribution lateness) {
    static final String EXPLANATION =
            "Delay is one way, from the time at which a frame was due to be sent. \"Sender p99\""
                    + " is the probe's own lateness, which is part of it, and \"Probe drops\" its part of the loss.";

    Row addTo(Row row) {
        return row.count("sent", "Sent", sent)
                .count("lost", "Lost", lost)
                .count("longestLossRun", "Longest run", longestLossRun)
                .count("outOfOrder", "Out of order", outOfOrder)
                .tail(delay)
                .micros("senderP99", "Sender p99", lateness.percentile(99))
                .count("probeDrops", "Probe drops", probeDrops);
    }

    /** For a flow of one frame: microseconds from its actual sending, or NaN if it was lost. */
    double transit() {
        return delay.max() - lateness.max();
    }

    String summary() {
        return String.format(
                Locale.ROOT,
                "median %.1f us, p99 %.1f us, %d of %d lost",
                delay.median(),
                delay.percentile(99),
                lost,
                sent);
    }
}
