package org.cep.bench.speed;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.cep.bench.report.Distribution;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** JMH samples the round trips. It runs unforked, because the sockets and the lab are this process's. */
@State(Scope.Thread)
public class RoundTripBenchmark {
    private static final AtomicReference<Pinger> NEXT = new AtomicReference<>();

    /** JMH rounds its samples down by up to a thousandth. */
    private static final double LOST_NANOS = Pinger.TIMEOUT.toNanos() * 0.999;

    private final Pinger pinger = requireNonNull(NEXT.get());

    /** The times of the round trips that were answered. */
    static Distribution sample(Pinger pinger, Duration warmUp, Duration time) {
        NEXT.set(pinger);
        Distribution times = new Distribution();
        Jmh.run(Jmh.options(RoundTripBenchmark.class, "roundTrip", warmUp, time).forks(0))
                .getPrimaryResult()
                .getStatistics()
                .getRawData()
                .forEachRemaining(sample -> {
                    if (sample.getKey() < LOST_NANOS) {
                        times.record(Math.round(sample.getKey()), sample.getValue());
                    }
                });
        return times;
    }

    @Setup(Level.Iteration)
    public void begin() {
        pinger.beginSeries();
    }

    @Setup(Level.Invocation)
    public void leaveGap() {
        pinger.leaveGap();
    }

    @Benchmark
    @BenchmarkMode(Mode.SampleTime)
    public void roundTrip() {
        pinger.roundTrip();
    }

    @TearDown(Level.Iteration)
    public void end() {
        pinger.endSeries();
    }
}
