package org.cep.simulation;

import static org.cep.simulation.Clock.MILLI;
import static org.cep.simulation.Clock.NEVER;
import static org.cep.simulation.Clock.SECOND;

import java.util.ArrayList;
import java.util.List;

/** One run of a program, with a monotonic clock of arbitrary origin that drifts. Nothing that it scheduled outlives it. */
final class ProcessRun {
    private static final long MAX_DRIFT_PPM = 100;

    final Host host;
    final long started;
    final List<Socket> sockets = new ArrayList<>();
    private final Clock clock;
    private final long origin;
    private final long driftPpm;
    private long ended = NEVER;

    ProcessRun(Clock clock, SeededRandom random, Host host) {
        this.clock = clock;
        this.host = host;
        started = clock.now();
        long soon = random.spread(MILLI, 10 * SECOND);
        origin = random.pick(List.of(0L, -soon, Long.MAX_VALUE - soon, random.nextLong()));
        driftPpm = random.pick(List.of(-MAX_DRIFT_PPM, MAX_DRIFT_PPM, random.between(-MAX_DRIFT_PPM, MAX_DRIFT_PPM)));
        host.run = this;
    }

    long nanos() {
        long elapsed = clock.now() - started;
        return origin + elapsed + elapsed * driftPpm / 1_000_000;
    }

    long ended() {
        return ended;
    }

    boolean isAlive() {
        return ended == NEVER;
    }

    void after(long delay, Runnable action) {
        clock.after(delay, () -> {
            if (isAlive()) {
                action.run();
            }
        });
    }

    void every(long period, Runnable action) {
        after(period, () -> {
            action.run();
            every(period, action);
        });
    }

    void end() {
        ended = clock.now();
        List.copyOf(sockets).forEach(Socket::processEnded);
    }
}
