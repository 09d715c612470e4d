package org.cep.simulation;

import java.io.PrintStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.cep.core.crypto.Algorithms;

/** {@code Simulate FIRST_SEED COUNT}: runs that many seeds, or traces one. It exits with 1 if any broke a promise. */
public final class Simulate {
    private static final long PROGRESS_NANOS = 10_000_000_000L;
    private static final int MAX_FAILURES = 100;

    private Simulate() {}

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
        return run(Long.parseLong(arguments.get(0)), Integer.parseInt(arguments.get(1)), algorithms, out);
    }

    private static int run(long first, int count, Algorithms algorithms, PrintStream out) {
        Map<String, Long> totals = new TreeMap<>();
        long reported = System.nanoTime();
        int done = 0;
        int failures = 0;
        for (; done < count && failures < MAX_FAILURES; done++) {
            long seed = first + done;
            try {
                Scenario.run(seed, algorithms, count == 1 ? out::println : null)
                        .forEach((what, times) -> totals.merge(what, times, Long::sum));
            } catch (AssertionError | RuntimeException broken) {
                failures++;
                out.println("seed " + seed + " FAILED " + broken.getMessage());
                out.println("  replay it with: ./run simulate " + seed + " 1");
                if (broken instanceof RuntimeException) {
                    broken.printStackTrace(out);
                }
            }
            if (count > 1 && System.nanoTime() - reported > PROGRESS_NANOS) {
                reported = System.nanoTime();
                out.println((done + 1) + " of " + count + " seeds, " + failures + " failed");
            }
        }
        totals.forEach((what, times) -> out.printf(Locale.ROOT, "%,14d  %s%n", times, what));
        out.println("seeds " + first + " to " + (first + done - 1) + ": " + (done - failures) + " passed, " + failures
                + " failed");
        return failures == 0 ? 0 : 1;
    }
}
