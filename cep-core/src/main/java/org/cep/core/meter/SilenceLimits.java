package org.cep.core.meter;

import org.cep.core.frame.EtherType;

/** When a stream counts as silent, and when its silence is a loss. */
final class SilenceLimits {
    private static final long SECOND = 1_000_000_000L;

    /** Twice the slowest GOOSE heartbeat in use. */
    static final long PATIENCE_NANOS = 120 * SECOND;

    /** How long a lost stream outside the policy is remembered. */
    static final long MEMORY_NANOS = 24 * 3600 * SECOND;

    private static final long MAX_PROMISE_NANOS = 600 * SECOND;
    private static final long KNOWN_AFTER_NANOS = 2 * SECOND;
    private static final int KNOWN_AFTER_FRAMES = 3;

    private SilenceLimits() {}

    /** The rhythm covers a publisher whose timeAllowedToLive is shorter than its heartbeat. */
    static long limitNanos(int etherType, Meter.Reading reading) {
        long promised = etherType == EtherType.GOOSE && reading.lifetimeMillis() == 0
                ? PATIENCE_NANOS
                : Math.min(MAX_PROMISE_NANOS, 2 * reading.lifetimeMillis() * 1_000_000);
        return Math.max(SECOND, Math.max(promised, 3 * reading.rhythmNanos()));
    }

    /** A stray frame or a short burst makes no stream that could be missed. */
    static boolean isKnown(Meter.Reading reading) {
        return reading.frames() >= KNOWN_AFTER_FRAMES
                && reading.lastNanos() - reading.firstNanos() >= KNOWN_AFTER_NANOS;
    }
}
