package org.cep.core.envelope;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Numbers and stamps the frames of one run of a publisher. One counter serves all keys, which is what keeps a stream in
 * order across them. The data thread draws; the control side only reads how far it has got.
 */
public final class FrameSequence {
    static final long NANOS_PER_STAMP = 1_000_000;
    static final long MAX_COUNTER = (1L << 48) - 1;

    private final AtomicLong next = new AtomicLong();
    private final long startNanos;

    public FrameSequence(long startNanos) {
        this.startNanos = startNanos;
    }

    /** The next unused counter. */
    public long next() {
        return next.get();
    }

    /** Whole milliseconds since this run began. */
    public long stamp(long nanos) {
        return Math.max(0, elapsedNanos(nanos)) / NANOS_PER_STAMP;
    }

    long elapsedNanos(long nanos) {
        return nanos - startNanos;
    }

    long draw() {
        long counter = next.getPlain();
        next.set(counter + 1);
        return counter;
    }
}
