package org.cep.core.wire;

/** A token bucket that starts full. */
public final class RateLimit {
    private final long costNanos;
    private final long capacityNanos;
    private long creditNanos;
    private long lastNanos;

    public RateLimit(int perSecond, int burst, long nowNanos) {
        costNanos = 1_000_000_000L / perSecond;
        capacityNanos = costNanos * burst;
        creditNanos = capacityNanos;
        lastNanos = nowNanos;
    }

    public boolean admits(long nowNanos) {
        creditNanos = Math.min(capacityNanos, creditNanos + (nowNanos - lastNanos));
        lastNanos = nowNanos;
        if (creditNanos < costNanos) {
            return false;
        }
        creditNanos -= costNanos;
        return true;
    }
}
