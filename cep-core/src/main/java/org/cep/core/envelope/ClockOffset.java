package org.cep.core.envelope;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds how far our clock is ahead of a publisher's, with no wall clock. Whatever it stamped arrived no earlier than
 * it was sent, which gives the upper bound: the least (arrival - stamp) so far. Only that decides what is stale, so
 * doubt favours delivery. Its answers to our messages give the lower bound, which shows how much doubt there is. Both
 * bounds loosen with time, by the drift that two crystals can have.
 */
public final class ClockOffset {
    /** One part in this many: 100 ppm for each end. */
    public static final long DRIFT = 5_000;

    /**
     * One of our messages, as the publisher tells of it.
     *
     * @param sent our clock when we sent it
     * @param arrived the publisher's when it came
     */
    public record Echo(long sent, long arrived) {
        /** So slow that it says nothing. */
        public static final Echo NONE = new Echo(0, 1L << 40);
    }

    private static final long STAMP = FrameSequence.NANOS_PER_STAMP;
    private static final long UNKNOWN = Long.MAX_VALUE / 4;

    private final FrameSequence ownClock;

    // Each is its bound as of the start of our own clock, so that ageing takes no write.
    private final AtomicLong upper = new AtomicLong(UNKNOWN);
    private volatile long lower = -UNKNOWN;
    private final AtomicLong exchanges = new AtomicLong();

    ClockOffset(FrameSequence ownClock) {
        this.ownClock = ownClock;
    }

    /** How long ago the publisher stamped this, at the least. */
    public long leastAgeNanos(long stamp, long nowNanos) {
        return sample(stamp, nowNanos) - STAMP - upper.get();
    }

    /** Something with this stamp, which only the publisher can have made, has arrived. Any thread may call. */
    public void observe(long stamp, long nowNanos) {
        long sample = sample(stamp, nowNanos);
        if (sample < upper.get()) {
            upper.accumulateAndGet(sample, Math::min);
        }
    }

    /**
     * Takes in a fresh exchange. It overrides bounds that contradict it, as after either clock has stood still.
     *
     * @param stamp the publisher's clock when it answered
     *
     */
    public void exchanged(long stamp, Echo echo, long nowNanos) {
        observe(stamp, nowNanos);
        long aged = ownClock.elapsedNanos(nowNanos) / DRIFT;
        // The answer may have been held back, so the bound has loosened since our message left.
        long least = (echo.sent - echo.arrived - 1) * STAMP - (aged - echo.sent * STAMP / DRIFT);
        if (upper.get() + aged < least) {
            upper.set(sample(stamp, nowNanos));
        }
        lower = lower - aged > upper.get() + aged ? least + aged : Math.max(lower, least + aged);
        exchanges.incrementAndGet();
    }

    public long exchanges() {
        return exchanges.get();
    }

    /** The least that the publisher's clock reads at this time of ours. With no evidence, that is far below zero. */
    public long earliestNanos(long nowNanos) {
        return sample(0, nowNanos) - upper.get();
    }

    /** The most that it reads. */
    public long latestNanos(long nowNanos) {
        long elapsed = ownClock.elapsedNanos(nowNanos);
        return elapsed + elapsed / DRIFT - lower;
    }

    /** How much older than {@link #leastAgeNanos} says a frame may really be. */
    public long doubtNanos(long nowNanos) {
        return Math.max(0, upper.get() - lower + 2 * (ownClock.elapsedNanos(nowNanos) / DRIFT)) + STAMP;
    }

    private long sample(long stamp, long nowNanos) {
        long elapsed = ownClock.elapsedNanos(nowNanos);
        return elapsed - stamp * STAMP - elapsed / DRIFT;
    }
}
