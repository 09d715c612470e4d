package org.cep.simulation;

import static org.cep.simulation.Clock.MILLI;
import static org.cep.simulation.Clock.NEVER;
import static org.cep.simulation.Clock.SECOND;

import java.util.ArrayList;
import java.util.List;

/** One run of a program, with a monotonic clock of arbitrary origin. Nothing that it scheduled outlives it. */
final class ProcessRun {
    final Host host;
    final long started;
    final List<Socket> sockets = new ArrayList<>();
    private final Clock clock;
    private final long origin;
    private long ended = NEVER;

    ProcessRun(Clock clock, SeededRandom dice, Host host) {
        this.clock = clock;
        this.host = host;
        started = clock.now();
        long soon = dice.spread(MILLI, 10 * SECOND);
        origin = dice.pick(List.of(0L, -soon, Long.MAX_VALUE - soon, dice.nextLong()));
        host.life = this;
    }

    long nanos() {
        return origin + (clock.now() - started);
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
        List.copyOf(sockets).forEach(Socket::abandon);
    }
}
