package org.cep.simulation;

import java.io.PrintStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.cep.core.crypto.Algorithms;

/** {@code Simulate FIRST_SEED COUNT}: runs that many seeds on all cores, or traces one. It exits with 1 if any broke a promise. */
public final class Simulate {
    private static final long PROGRESS_NANOS = 10_000_000_000L;
    private static final int MAX_FAILURES = 100;

    private final long first;
    private final int count;
    private final Algorithms algorithms;
    private final PrintStream out;
    private final AtomicInteger started = new AtomicInteger();
    private final Map<String, Long> totals = new TreeMap<>();
    private long reportedNanos = System.nanoTime();
    private int passed;
    private volatile int failed;

    private Simulate(long first, int count, Algorithms algorithms, PrintStream out) {
        this.first = first;
        this.count = count;
        this.algorithms = algorithms;
        this.out = out;
    }

    public static void main(String[] arguments) {
        System.exit(run(List.of(arguments), StandIns.TABLE, System.out));
    }

    static int run(List<String> arguments, Algorithms algorithms, PrintStream out) {
        if (arguments.size() != 2
                || !arguments.get(0).matches("\\d{1,18}")
                || !arguments.get(1).matches("[1-9]\\d{0,8}")) {
            out.println("usage: ./run simulate FIRST_SEED COUNT   (whole numbers; a COUNT of 1 prints the trace)");
            return 2;
        }
        Simulate seeds =
                new Simulate(Long.parseLong(arguments.get(0)), Integer.parseInt(arguments.get(1)), algorithms, out);
        IntStream.range(0, Runtime.getRuntime().availableProcessors())
                .parallel()
                .forEach(_ -> seeds.work());
        return seeds.report();
    }

    /** Of the frames that were owed and that the bus carried in time, the share that was missed with an excuse. */
    static double excusedShare(Map<String, Long> totals) {
        long excused = totals.entrySet().stream()
                .filter(total -> total.getKey().startsWith(Losses.EXCUSED)
                        && !total.getKey().equals(Losses.BY_THE_BUS))
                .mapToLong(Map.Entry::getValue)
                .sum();
        return (double) excused / Math.max(1, excused + totals.getOrDefault(Losses.DELIVERED, 0L));
    }

    /** Runs share nothing, so which thread takes a seed makes no difference to it. */
    private void work() {
        for (int index; failed < MAX_FAILURES && (index = started.getAndIncrement()) < count; ) {
            try {
                pass(Scenario.run(first + index, algorithms, count == 1 ? out::println : null));
            } catch (AssertionError | RuntimeException broken) {
                fail(first + index, broken);
            }
        }
    }

    private synchronized void pass(Map<String, Long> counts) {
        passed++;
        counts.forEach((what, times) -> totals.merge(what, times, Long::sum));
        if (count > 1 && System.nanoTime() - reportedNanos > PROGRESS_NANOS) {
            reportedNanos = System.nanoTime();
            out.println((passed + failed) + " of " + count + " seeds, " + failed + " failed");
        }
    }

    private synchronized void fail(long seed, Throwable broken) {
        failed++;
        out.println("seed " + seed + " FAILED " + broken.getMessage());
        out.println("  replay it with: ./run simulate " + seed + " 1");
        if (broken instanceof RuntimeException) {
            broken.printStackTrace(out);
        }
    }

    private synchronized int report() {
        totals.forEach((what, times) -> out.printf(Locale.ROOT, "%,14d  %s%n", times, what));
        out.printf(
                Locale.ROOT,
                "%12.2f %%  of the frames that were owed, and that the bus carried in time, were excused%n",
                100 * excusedShare(totals));
        out.println("seeds " + first + " to " + (first + passed + failed - 1) + ": " + passed + " passed, " + failed
                + " failed");
        return failed == 0 ? 0 : 1;
    }
}
