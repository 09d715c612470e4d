package org.cep.bench.speed;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.cep.bench.lab.Await;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Failures;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs one JMH benchmark in silence. */
final class Jmh {
    static {
        // JMH's lock file in /tmp would stop any user but the one who made it.
        System.setProperty("jmh.ignoreLock", "true");
    }

    private Jmh() {}

    /** One warm-up and one measurement of these lengths. */
    static ChainedOptionsBuilder options(Class<?> holder, String method, Duration warmUp, Duration time) {
        return new OptionsBuilder()
                .include(Pattern.quote(holder.getName() + "." + method) + "$")
                .timeUnit(TimeUnit.NANOSECONDS)
                .warmupIterations(1)
                .warmupTime(TimeValue.milliseconds(warmUp.toMillis()))
                .measurementIterations(1)
                .measurementTime(TimeValue.milliseconds(time.toMillis()))
                .timeout(
                        TimeValue.seconds(warmUp.plus(time).plus(Await.PATIENCE).toSeconds()))
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
    }

    static RunResult run(ChainedOptionsBuilder options) {
        try {
            return new Runner(options.build()).runSingle();
        } catch (RunnerException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            Throwable first = cause.getSuppressed().length > 0 ? cause.getSuppressed()[0] : cause;
            throw new Problem("the benchmark failed: " + Failures.describe(first), e);
        }
    }
}
