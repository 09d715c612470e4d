package org.cep.bench.speed;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.Invocation;
import org.cep.bench.lab.Status;
import org.cep.bench.report.Curve;
import org.cep.bench.report.Distribution;
import org.cep.bench.report.Plot;
import org.cep.bench.report.Row;
import org.cep.bench.report.Section;

/** Whether anything is slower the first time: after a start, after a long spell of SV only, and after a rekey. */
public final class Starts {
    private static final int FIRST_FRAMES = 1000;
    private static final int ORDINARY_FRAMES = 7;
    private static final int STATUS_CALLS = 3;

    /**
     * How much to try.
     *
     * @param rekeys after each start
     */
    public record Plan(int starts, Duration svOnly, int rekeys) {}

    /** What one entrant's starts gave. */
    private static final class Observed {
        final List<Double> readyMillis = new ArrayList<>();
        final List<Double> statusMillis = new ArrayList<>();
        final List<Delivery> first = new ArrayList<>();
        final List<Delivery> steady = new ArrayList<>();
        final List<Double> afterSv = new ArrayList<>();
        final List<Double> afterRekey = new ArrayList<>();
        final List<Double> ordinary = new ArrayList<>();
    }

    private final Plan plan;
    private final Consumer<String> progress;
    private final List<Row> commands = new ArrayList<>();
    private final List<Row> firstFrames = new ArrayList<>();
    private final List<Row> loneFrames = new ArrayList<>();
    private final List<Curve> curves = new ArrayList<>();

    public Starts(Plan plan, Consumer<String> progress) {
        this.plan = plan;
        this.progress = progress;
    }

    public Findings run(Comparison comparison) {
        comparison.eachAfresh(progress, this::measure);
        return new Findings(
                comparison.notes(),
                List.of(
                        Section.of(
                                "Commands, in milliseconds",
                                commands,
                                "\"Ready\" runs from the exec of cep run until it is warm and keyed with a peer that is already up."),
                        Section.of(
                                        "The first 1,000 SV frames after ready, in microseconds",
                                        firstFrames,
                                        "Both CEPs are restarted, one after the other. Each p99 is the median over the starts, and the steady one is of 1,000 frames too.")
                                .with(List.of(new Plot("One-way delay, all starts together", curves))),
                        Section.of(
                                "Lone GOOSE frames, one way, in microseconds",
                                loneFrames,
                                "Each follows SV and then 50 ms of silence, and is timed from its actual sending.")));
    }

    private void measure(MeasuredSetup entrant, Testbed testbed) {
        Observed observed = new Observed();
        try (Probe probe = new Probe(testbed)) {
            // On CEPs that are about to be ended, so only the probe keeps the benefit.
            probe.warmUp();
            probe.ordinaryGoose(2);
            for (int start = 0; start < plan.starts; start++) {
                for (Box box :
                        start % 2 == 0 ? testbed.boxes() : testbed.boxes().reversed()) {
                    observed.readyMillis.add(restart(box));
                }
                sendAfterStart(testbed, probe, observed);
                progress.accept("  " + entrant + ", start " + (start + 1) + " of " + plan.starts + ": ready in "
                        + Math.round(observed.readyMillis.getLast()) + " ms; first frames "
                        + observed.first.getLast().summary());
            }
        }
        Invocation status = Invocation.of(Invocation.program("cep"), "status", "--config", testbed.near.config());
        for (int call = 0; call < STATUS_CALLS; call++) {
            observed.statusMillis.add(millisOf(status::output));
        }
        tabulate(entrant, observed);
    }

    private static double restart(Box box) {
        box.daemon().kill();
        System.gc();
        return millisOf(() -> {
            box.daemon().start();
            new Admin(box).await("be ready", Status::ready);
        });
    }

    private void sendAfterStart(Testbed testbed, Probe probe, Observed observed) {
        observed.first.add(probe.start(1, Rate.FASTEST, FIRST_FRAMES).await());
        probe.samples(1, Rate.FASTEST, plan.svOnly);
        testbed.settle();
        observed.steady.add(probe.start(1, Rate.FASTEST, FIRST_FRAMES).await());
        observed.afterSv.add(probe.goose());
        observed.ordinary.addAll(probe.ordinaryGoose(ORDINARY_FRAMES));
        for (int rekey = 0; rekey < plan.rekeys; rekey++) {
            probe.samples(1, Rate.FASTEST, Admin.SHORTEST_KEY_LIFE);
            new Admin(testbed.near).rekey();
            observed.afterRekey.add(probe.goose());
        }
    }

    private void tabulate(MeasuredSetup entrant, Observed observed) {
        commands.add(entrant.row()
                .figure("readyMedianMillis", "Ready, median", median(observed.readyMillis), 0)
                .figure("readyMaxMillis", "Ready, max", max(observed.readyMillis), 0)
                .figure("statusMedianMillis", "cep status, median", median(observed.statusMillis), 0)
                .figure("statusMaxMillis", "cep status, max", max(observed.statusMillis), 0));
        double first = medianP99(observed.first);
        double steady = medianP99(observed.steady);
        Distribution allFirst = together(observed.first);
        firstFrames.add(entrant.row()
                .count("starts", "Starts", plan.starts)
                .micros("firstP99", "First p99", first)
                .micros("steadyP99", "Steady p99", steady)
                .figure("ratio", "Ratio", first / steady, 2)
                .micros("firstMax", "First max", allFirst.max())
                .count(
                        "lost",
                        "Lost",
                        Stream.concat(observed.first.stream(), observed.steady.stream())
                                .mapToLong(Delivery::lost)
                                .sum()));
        curves.add(allFirst.curve(entrant.path() + ", first"));
        curves.add(together(observed.steady).curve(entrant.path() + ", steady"));
        loneFrames.add(lone(entrant, "ordinary", observed.ordinary, observed.ordinary));
        loneFrames.add(lone(entrant, "first after SV only", observed.afterSv, observed.ordinary));
        loneFrames.add(lone(entrant, "first after a rekey", observed.afterRekey, observed.ordinary));
    }

    /** A row for some lone frames, in which NaN stands for a lost one. */
    static Row lone(MeasuredSetup entrant, String kind, List<Double> times, List<Double> ordinary) {
        return entrant.row()
                .text("kind", "Frame", kind)
                .count("sent", "Sent", times.size())
                .count(
                        "lost",
                        "Lost",
                        times.stream().filter(time -> time.isNaN()).count())
                .micros("median", "Median", median(times))
                .micros("max", "Max", max(times))
                .figure("ratio", "Median / ordinary", median(times) / median(ordinary), 2);
    }

    private static Distribution together(List<Delivery> flows) {
        Distribution all = new Distribution();
        flows.forEach(flow -> all.add(flow.delay()));
        return all;
    }

    private static double medianP99(List<Delivery> flows) {
        return Distribution.medianOf(
                flows.stream().mapToDouble(flow -> flow.delay().percentile(99)));
    }

    private static double median(List<Double> figures) {
        return Distribution.medianOf(stream(figures));
    }

    private static double max(List<Double> figures) {
        return stream(figures).filter(Double::isFinite).max().orElse(Double.NaN);
    }

    private static DoubleStream stream(List<Double> figures) {
        return figures.stream().mapToDouble(Double::doubleValue);
    }

    private static double millisOf(Runnable action) {
        long began = System.nanoTime();
        action.run();
        return (System.nanoTime() - began) / 1e6;
    }
}
