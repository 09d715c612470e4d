package org.cep.bench.speed;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.cep.bench.report.Row;
import org.cep.bench.report.Section;
import org.cep.core.crypto.FrameAlgorithm;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.RunResult;

/** The cost of one frame with no kernel involved. Each benchmark has a JVM of its own, so none shapes another's code. */
public final class Micro {
    /** A group of benchmarks. */
    public enum Part {
        ENVELOPES,
        RULES,
        PUBLISHERS
    }

    private static final int ITERATIONS = 5;

    private record Cost(double nanos, double bytes) {
        Row addTo(Row row, String key, String heading) {
            return row.figure(key + "Nanos", heading + ", ns", nanos, 0)
                    .figure(key + "Bytes", "Bytes allocated", bytes, 1);
        }
    }

    private final Duration warmUp;
    private final Duration time;
    private final List<String> javaOptions;
    private final Consumer<String> progress;

    public Micro(Duration warmUp, Duration time, List<String> javaOptions, Consumer<String> progress) {
        this.warmUp = warmUp;
        this.time = time;
        this.javaOptions = javaOptions;
        this.progress = progress;
    }

    public Findings run(List<Part> parts, List<FrameAlgorithm> algorithms) {
        List<Section> sections = parts.stream()
                .map(part -> switch (part) {
                    case ENVELOPES -> envelopes(algorithms);
                    case RULES -> rules();
                    case PUBLISHERS -> publishers(algorithms.getFirst());
                })
                .toList();
        return new Findings(
                List.of("Each time is the median of " + ITERATIONS + " JMH iterations, in a JVM with "
                        + String.join(" ", javaOptions) + "."),
                sections);
    }

    private Section envelopes(List<FrameAlgorithm> algorithms) {
        List<Row> rows = new ArrayList<>();
        for (FrameAlgorithm algorithm : algorithms) {
            Row row = new Row().text("algorithm", "Algorithm", algorithm);
            envelope("seal", algorithm, 1).addTo(row, "seal", "Seal");
            rows.add(envelope("open", algorithm, 1).addTo(row, "open", "Open"));
        }
        return Section.of(
                "Sealing and opening one SV frame",
                rows,
                "Each is the whole of one direction's work, from frame in to frame out.");
    }

    private Section rules() {
        return Section.of(
                "Matching one frame against " + RuleBenchmark.RULES + " rules",
                RuleBenchmark.TRAFFIC.stream()
                        .map(traffic -> cost(RuleBenchmark.class, "match", traffic, Map.of("traffic", traffic))
                                .addTo(new Row().text("traffic", "Frame", traffic), "match", "Match"))
                        .toList(),
                "The rules are every preset and eight kinds of match. None matches, so all are tried.");
    }

    private Section publishers(FrameAlgorithm algorithm) {
        Cost few = envelope("open", algorithm, 2);
        Map<Integer, Cost> costs = new TreeMap<>(Map.of(2, few, 200, envelope("open", algorithm, 200)));
        List<Row> rows = new ArrayList<>();
        costs.forEach((count, cost) -> rows.add(cost.addTo(
                        new Row().text("algorithm", "Algorithm", algorithm).count("publishers", "Publishers", count),
                        "open",
                        "Open")
                .figure("ratio", "Ratio", cost.nanos / few.nanos, 2)));
        return Section.of(
                "Opening with many publishers' keys",
                rows,
                "Every publisher sends in turn, so no key stays in the nearest cache.");
    }

    private Cost envelope(String method, FrameAlgorithm algorithm, int publishers) {
        return cost(
                EnvelopeBenchmark.class,
                method,
                algorithm + (publishers == 1 ? "" : ", " + publishers + " publishers"),
                Map.of("algorithm", algorithm.name(), "publishers", Integer.toString(publishers)));
    }

    private Cost cost(Class<?> holder, String method, String subject, Map<String, String> parameters) {
        var options = Jmh.options(holder, method, warmUp, time.dividedBy(ITERATIONS))
                .measurementIterations(ITERATIONS)
                .mode(Mode.AverageTime)
                .forks(1)
                .jvmArgsAppend(javaOptions.toArray(String[]::new))
                .jvmArgs(
                        "--sun-misc-unsafe-memory-access=allow",
                        "--enable-native-access=ALL-UNNAMED",
                        "-XX:-UsePerfData");
        parameters.forEach(options::param);
        RunResult result = Jmh.run(options);
        Cost cost = new Cost(
                result.getPrimaryResult().getStatistics().getPercentile(50),
                total(result, "bytes") / total(result, "frames"));
        progress.accept(
                String.format(Locale.ROOT, "  %s %s: %.0f ns, %.1f bytes", method, subject, cost.nanos, cost.bytes));
        return cost;
    }

    private static double total(RunResult result, String counter) {
        return requireNonNull(result.getSecondaryResults().get(counter)).getScore();
    }
}
