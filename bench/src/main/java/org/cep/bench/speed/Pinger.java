package org.cep.bench.speed;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.cep.bench.lab.Await;
import org.cep.core.frame.Frame;

/** Makes one round trip after another, and counts them. */
final class Pinger {
    static final Duration TIMEOUT = Duration.ofSeconds(2);

    private static final long TIMEOUT_NANOS = TIMEOUT.toNanos();
    private static final long CONTACT_NANOS = 100_000_000;

    private final Station station;
    private final long gapNanos;
    private final Runnable settle;
    private final byte[] buffer = new byte[Frame.MAX_LENGTH];

    // A late answer to an earlier run must not pass for ours.
    private long number = System.nanoTime() & Long.MAX_VALUE;

    private long answered;
    private long lost;
    private long beganNanos;
    private long endedNanos;

    /** {@code settle} runs before each series. */
    Pinger(Station station, Duration gap, Runnable settle) {
        this.station = station;
        this.gapNanos = gap.toNanos();
        this.settle = settle;
    }

    boolean makesContact(Duration patience) {
        return Await.within(patience, () -> exchange(CONTACT_NANOS));
    }

    void beginSeries() {
        settle.run();
        Kernel.wakePunctually();
        answered = 0;
        lost = 0;
        beganNanos = System.nanoTime();
    }

    void leaveGap() {
        LockSupport.parkNanos(gapNanos);
    }

    void roundTrip() {
        if (exchange(TIMEOUT_NANOS)) {
            answered++;
        } else {
            lost++;
        }
    }

    void endSeries() {
        endedNanos = System.nanoTime();
    }

    long answered() {
        return answered;
    }

    long lost() {
        return lost;
    }

    double perSecond() {
        return answered * 1e9 / (endedNanos - beganNanos);
    }

    private boolean exchange(long timeoutNanos) {
        byte[] request = station.echo.request(++number);
        long sentNanos = System.nanoTime();
        station.wire.send(request, request.length);
        while (!station.echo.answers(number, buffer, station.wire.receive(buffer))) {
            if (System.nanoTime() - sentNanos > timeoutNanos) {
                return false;
            }
        }
        return true;
    }
}
