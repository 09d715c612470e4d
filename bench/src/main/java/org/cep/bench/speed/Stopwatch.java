package org.cep.bench.speed;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.cep.bench.report.Distribution;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Failures;

/** Times the steps of a round, one by one, over as many rounds as fit. For steps of a microsecond and up. */
public final class Stopwatch {
    /** A table's first row also warms whatever its rows share. */
    private static final int FIRST_WARM_UPS = 4;

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private final Duration warmUp;
    private final Duration time;
    private boolean cold = true;

    public Stopwatch(Duration warmUp, Duration time) {
        this.warmUp = warmUp;
        this.time = time;
    }

    /** One round of work. It must use what each step returns, or the compiler may drop the step. */
    interface Round {
        void run(Laps laps) throws Exception;
    }

    /** Runs at least one round to warm up, unless there is no warm-up, and at least one that counts. */
    Laps repeat(Round round) {
        warm(round);
        return repeat(round, time);
    }

    void warm(Round round) {
        if (!warmUp.isZero()) {
            repeat(round, warmUp.multipliedBy(cold ? FIRST_WARM_UPS : 1));
        }
        cold = false;
    }

    void beginTable() {
        cold = true;
    }

    Stopwatch alreadyWarm() {
        return new Stopwatch(Duration.ZERO, time);
    }

    String note() {
        return "Times are medians of single operations, repeated for %d ms after %d ms of warming up, and at least once."
                .formatted(time.toMillis(), warmUp.toMillis());
    }

    /** A benchmark whose two ends disagree has measured nothing. */
    static void check(boolean agreed, Object subject) {
        if (!agreed) {
            throw new Problem(subject + ": the two ends disagree");
        }
    }

    private static Laps repeat(Round round, Duration time) {
        Laps laps = new Laps();
        long end = System.nanoTime() + time.toNanos();
        try {
            do {
                round.run(laps);
                laps.rounds++;
            } while (System.nanoTime() - end < 0);
        } catch (Exception e) {
            throw new Problem("the benchmark failed: " + Failures.describe(e), e);
        }
        return laps;
    }

    /** What each named step took. */
    static final class Laps {
        private final Map<String, Distribution> times = new HashMap<>();
        private long rounds;
        private long allocated;

        <T> T time(String step, Callable<T> work) throws Exception {
            Distribution distribution = of(step);
            allocated -= THREADS.getCurrentThreadAllocatedBytes();
            long start = System.nanoTime();
            T result = work.call();
            distribution.record(System.nanoTime() - start);
            allocated += THREADS.getCurrentThreadAllocatedBytes();
            return result;
        }

        Distribution of(String step) {
            return times.computeIfAbsent(step, _ -> new Distribution());
        }

        /** The sum of these steps' medians. */
        double micros(String... steps) {
            return Stream.of(steps).mapToDouble(step -> of(step).median()).sum();
        }

        long rounds() {
            return rounds;
        }

        double kibibytesAllocatedPerRound() {
            return allocated / 1024.0 / rounds;
        }
    }
}
