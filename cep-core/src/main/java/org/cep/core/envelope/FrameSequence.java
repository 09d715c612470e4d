package org.cep.core.envelope;

import org.cep.core.wire.Words;

/**
 * Numbers and stamps a publisher's frames. One counter serves all keys and both paths, which is what keeps a stream in
 * order across them. The data path draws; the control side only reads how far it has got.
 */
public final class FrameSequence {
    static final long NANOS_PER_STAMP = 1_000_000;
    static final long MAX_COUNTER = (1L << 48) - 1;

    private final Words counter;
    private final long startNanos;
    private volatile long stampOffsetNanos;

    public FrameSequence(long startNanos) {
        this(startNanos, Words.ofLength(1));
    }

    /** The counter is the first word, from which the kernel path draws too. */
    public FrameSequence(long startNanos, Words counter) {
        this.startNanos = startNanos;
        this.counter = counter;
        stampOffsetNanos = -startNanos;
    }

    /** The next unused counter. */
    public long next() {
        return counter.get(0);
    }

    /** What a publisher's frames and messages say of this moment, in whole milliseconds. */
    public long stamp(long nanos) {
        return Math.max(0, nanos + stampOffsetNanos) / NANOS_PER_STAMP;
    }

    /** Keeps stamps level with the kernel path's, whose clock is older than this process and may gain on it. */
    public void stampAs(long nanos, long stampNanos) {
        stampOffsetNanos = stampNanos - nanos;
    }

    /** What a subscriber's messages say of this moment: whole milliseconds since this process began. */
    public long subscriberStamp(long nanos) {
        return Math.max(0, elapsedNanos(nanos)) / NANOS_PER_STAMP;
    }

    long elapsedNanos(long nanos) {
        return nanos - startNanos;
    }

    long draw() {
        return counter.getAndAdd(0, 1);
    }
}
