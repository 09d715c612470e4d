package org.cep.authority.station;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import org.cep.authority.history.HistoryBatch;
import org.cep.authority.store.History;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.jspecify.annotations.Nullable;

/** Carries the model's changes to the database, and acknowledgements back. It alone waits for the database. */
final class HistoryWriter {
    private static final Duration MARK_PERIOD = Duration.ofMinutes(1);
    private static final Duration PRUNE_PERIOD = Duration.ofMinutes(10);

    private final StationModel model;
    private final History history;
    private final Consumer<String> log;
    private @Nullable HistoryBatch batch;
    private Instant marked = Instant.EPOCH;
    private Instant pruned = Instant.EPOCH;
    private long acknowledgement;
    private boolean failing;

    HistoryWriter(StationModel model, History history, long acknowledgement, Consumer<String> log) {
        this.model = model;
        this.history = history;
        this.acknowledgement = acknowledgement;
        this.log = log;
    }

    /** What cannot be stored is tried again at the next call. */
    void write(Instant now, boolean end) {
        try {
            if (batch != null) {
                store(batch, now, false);
            }
            store(model.takeUnstored(end), now, end);
            history.alarms().acknowledgedAfter(acknowledgement).forEach((number, alarm) -> {
                acknowledgement = number;
                model.acknowledged(alarm);
            });
            if (isDue(pruned, PRUNE_PERIOD, now)) {
                pruned = now;
                history.prune(now);
            }
            failing = false;
            model.storing(Optional.empty(), now);
        } catch (Problem e) {
            if (!failing) {
                log.accept("cannot store the history: " + e.getMessage());
            }
            failing = true;
            model.storing(Optional.of(Text.printable(String.valueOf(e.getMessage()))), now);
        }
    }

    private void store(HistoryBatch next, Instant now, boolean end) {
        if (!next.isEmpty() || end || isDue(marked, MARK_PERIOD, now)) {
            batch = next;
            history.store(next, new History.Mark(now, end));
            marked = now;
        }
        batch = null;
    }

    private static boolean isDue(Instant last, Duration period, Instant now) {
        return Duration.between(last, now).abs().compareTo(period) >= 0;
    }
}
