package org.cep.bench.soak;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.Cable;
import org.cep.bench.lab.Tap;
import org.cep.core.envelope.Envelope;
import org.cep.core.frame.Frame;
import org.cep.core.frame.StreamHeader;
import org.cep.core.wire.BigEndian;

/**
 * Sends one box the forgeries that cost it most: copies of a publisher's latest envelope with fresh counters. Address
 * and key id are right, so only the tag gives each away.
 */
public final class Forger implements AutoCloseable {
    private static final int COUNTER_OFFSET = 10;

    /** Were a forgery to move the replay window, the genuine frames would fall far behind it. */
    private static final long LEAD = 1_000_000;

    private static final int BURSTS_PER_SECOND = 1000;

    private final Cable overheard;
    private final Cable injected;
    private final Tap target;
    private final Frame view = new Frame();
    private final Envelope envelope = new Envelope();
    private final AtomicLong sent = new AtomicLong();
    private final AtomicReference<byte[]> latest = new AtomicReference<>(new byte[0]);

    /** Uses the taps of both boxes' bus cables, and waits until the publisher has sent something. */
    public Forger(Box publisher, Box victim) {
        overheard = publisher.busCable();
        injected = victim.busCable();
        target = injected.tap();
        target.recordOnly(_ -> false);
        Frame heard = new Frame();
        Envelope candidate = new Envelope();
        overheard.tap().listen((frame, length, _) -> {
            if (candidate.wrap(heard.wrap(frame, length)) && candidate.wellFormed()) {
                latest.set(heard.copy());
            }
        });
        Await.until("an envelope from " + publisher.name(), () -> requireNonNull(latest.get()).length > 0);
    }

    /** Sends so many at once. */
    public void send(int count) {
        byte[] frame = requireNonNull(latest.get()).clone();
        envelope.wrap(view.wrap(frame, frame.length));
        int at = (envelope.readable() ? StreamHeader.apduEnd(view) : view.typeOffset()) + COUNTER_OFFSET;
        long counter = envelope.counter() + LEAD;
        for (int i = 0; i < count; i++) {
            BigEndian.put48(frame, at, counter + sent.get());
            if (target.send(frame, frame.length)) {
                sent.incrementAndGet();
            }
        }
    }

    /** Sends at a steady rate, or as near to it as this machine can. */
    void flood(int framesPerSecond, Duration time) {
        try (var _ = new Ticker("forger", BURSTS_PER_SECOND, () -> send(framesPerSecond / BURSTS_PER_SECOND))) {
            Await.pause(time);
        }
    }

    public long sent() {
        return sent.get();
    }

    @Override
    public void close() {
        overheard.closeTap();
        injected.closeTap();
    }
}
