package org.cep.core.meter;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLongArray;
import org.cep.core.envelope.Drop;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.jspecify.annotations.Nullable;

/** The counts of one stream, or of the wrapped envelopes between two addresses. One data thread writes, and any reads. */
final class Meter {
    private static final List<Drop> REASONS = List.of(Drop.values());
    private static final long MAX_RHYTHM_NANOS = 60_000_000_000L;

    private static final int FRAMES = 0;
    private static final int FIRST_NANOS = 1;
    private static final int LAST_NANOS = 2;
    private static final int RHYTHM_NANOS = 3;
    private static final int LIFETIME_MILLIS = 4;
    private static final int SOURCE = 5;
    private static final int SEALED = 6;
    private static final int DROPS = 7;
    private static final int DROP_NANOS = 8;
    private static final int DROP_SOURCE_AND_REASON = 9;

    final long id;

    /** The first frame, from which the reader takes the name and the addresses. */
    final Frame sample;

    private final AtomicLongArray cells = new AtomicLongArray(DROP_SOURCE_AND_REASON + 1);
    private long gapNanos;
    private boolean inKernel;

    /**
     * The frames that passed.
     *
     * @param rhythmNanos the longest pause that came twice in a row, which an outage does not
     * @param lifetimeMillis the last frame's timeAllowedToLive, or 0
     */
    record Reading(
            long frames,
            long firstNanos,
            long lastNanos,
            long rhythmNanos,
            long lifetimeMillis,
            long source,
            boolean sealed) {}

    Meter(long id, Frame sample) {
        this.id = id;
        this.sample = sample;
    }

    void pass(long source, boolean sealed, int lifetimeMillis, long nowNanos) {
        long frames = cells.getPlain(FRAMES);
        if (frames == 0) {
            cells.setOpaque(FIRST_NANOS, nowNanos);
        } else {
            long gap = Math.min(MAX_RHYTHM_NANOS, nowNanos - cells.getPlain(LAST_NANOS));
            cells.setOpaque(RHYTHM_NANOS, Math.max(cells.getPlain(RHYTHM_NANOS), Math.min(gap, gapNanos)));
            gapNanos = gap;
        }
        cells.setOpaque(LAST_NANOS, nowNanos);
        cells.setOpaque(LIFETIME_MILLIS, lifetimeMillis);
        cells.setOpaque(SOURCE, source);
        cells.setOpaque(SEALED, sealed ? 1 : 0);
        cells.setRelease(FRAMES, frames + 1);
    }

    /** The same stream's counts on both paths, as of now. */
    static Meter joined(@Nullable Meter ours, KernelMeter kernel) {
        Meter joined = new Meter(kernel.id(), kernel.sample());
        AtomicLongArray to = joined.cells;
        for (int i = 0; ours != null && i < to.length(); i++) {
            to.set(i, ours.cells.get(i));
        }
        if (kernel.frames() > 0) {
            boolean both = to.get(FRAMES) > 0;
            to.set(FIRST_NANOS, both ? Math.min(to.get(FIRST_NANOS), kernel.firstNanos()) : kernel.firstNanos());
            to.set(RHYTHM_NANOS, Math.max(to.get(RHYTHM_NANOS), kernel.rhythmNanos()));
            to.addAndGet(FRAMES, kernel.frames());
            joined.inKernel = !both || kernel.lastNanos() > to.get(LAST_NANOS);
        }
        if (joined.inKernel) {
            to.set(LAST_NANOS, kernel.lastNanos());
            to.set(LIFETIME_MILLIS, kernel.lifetimeMillis());
            to.set(SOURCE, kernel.source());
            to.set(SEALED, kernel.sealed() ? 1 : 0);
        }
        kernel.lastDrop()
                .filter(drop -> to.get(DROPS) == 0 || drop.nanos() > to.get(DROP_NANOS))
                .ifPresent(drop -> joined.drop(drop.reason(), drop.source(), drop.nanos()));
        return joined;
    }

    /** Whether the last frame that passed took the kernel path. */
    boolean isInKernel() {
        return inKernel;
    }

    /** Whether that is true of the last frame that passed. For the data thread. */
    boolean wasSealedBy(long source) {
        return cells.getPlain(SEALED) != 0 && cells.getPlain(SOURCE) == source;
    }

    @SuppressWarnings("EnumOrdinal") // never leaves this class
    void drop(Drop reason, long source, long nowNanos) {
        cells.setOpaque(DROP_NANOS, nowNanos);
        cells.setOpaque(DROP_SOURCE_AND_REASON, source << 8 | reason.ordinal());
        cells.setRelease(DROPS, cells.getPlain(DROPS) + 1);
    }

    Reading read() {
        return new Reading(
                cells.get(FRAMES),
                cells.get(FIRST_NANOS),
                cells.get(LAST_NANOS),
                cells.get(RHYTHM_NANOS),
                cells.get(LIFETIME_MILLIS),
                cells.get(SOURCE),
                cells.get(SEALED) != 0);
    }

    Optional<Flow.LastDrop> lastDrop(long nowNanos) {
        if (cells.get(DROPS) == 0) {
            return Optional.empty();
        }
        long packed = cells.get(DROP_SOURCE_AND_REASON);
        return Optional.of(new Flow.LastDrop(
                REASONS.get((int) packed & 0xFF),
                new MacAddress(packed >>> 8),
                Math.max(0, nowNanos - cells.get(DROP_NANOS))));
    }
}
