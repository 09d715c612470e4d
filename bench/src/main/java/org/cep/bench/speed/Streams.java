package org.cep.bench.speed;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.cep.bench.report.Curve;
import org.cep.bench.report.Distribution;
import org.cep.bench.report.Plot;
import org.cep.bench.report.Row;
import org.cep.bench.report.Section;

/** Open-loop Sampled Values: delay and loss at given rates, and how many streams get through whole. */
public final class Streams {
    public static final int MAX_STREAMS = Flow.MAX_STREAMS;

    /** A short trial can hide an overload in the buffers, but not in the delay. */
    private static final double BACKLOG_MICROS = 3000;

    /**
     * What to send.
     *
     * @param streams how many at each rate
     * @param mostStreams where the search for the highest loss-free rate ends; 0 for no search
     * @param trial the length of each of its steps
     */
    public record Plan(List<Rate> rates, int streams, Duration time, int mostStreams, Duration trial) {}

    private final Plan plan;
    private final Consumer<String> progress;
    private final List<Row> delays = new ArrayList<>();
    private final List<Row> capacities = new ArrayList<>();
    private final Map<Rate, List<Curve>> curves = new LinkedHashMap<>();

    public Streams(Plan plan, Consumer<String> progress) {
        this.plan = plan;
        this.progress = progress;
    }

    public Findings run(Comparison comparison) {
        comparison.eachInTurn(progress, this::measure);
        return findings(comparison.notes());
    }

    Findings findings(List<String> notes) {
        List<Plot> plots = new ArrayList<>();
        curves.forEach((rate, lines) -> plots.add(new Plot("One-way delay at " + rate + " (frames/s x ASDUs)", lines)));
        List<Section> sections = new ArrayList<>();
        sections.add(Section.of("Sampled Values, with delays in microseconds", delays, Delivery.EXPLANATION)
                .with(plots));
        if (plan.mostStreams > 0) {
            sections.add(
                    Section.of(
                            "Highest loss-free rate, in streams of 4,800 frames/s",
                            capacities,
                            "Each trial lasts " + plan.trial.toMillis()
                                    + " ms. It fails on one lost frame, or on a backlog: a median delay above 3 ms.",
                            "\"Limit\" says how one more stream failed. \"probe\" means that the measuring side gave out first.",
                            "On veth the kernel bridge and the kernel path run in the probe's time, so their limit is \"probe\" too."));
        }
        return new Findings(notes, sections);
    }

    void measure(MeasuredSetup entrant, Testbed testbed) {
        try (Probe probe = new Probe(testbed)) {
            probe.warmUp();
            for (Rate rate : plan.rates) {
                Delivery delivery = probe.samples(plan.streams, rate, plan.time);
                progress.accept("  " + entrant + ", " + rate + ": " + delivery.summary());
                delays.add(delivery.addTo(entrant.row()
                        .count("streams", "Streams", plan.streams)
                        .count("framesPerSecond", "Frames/s", rate.framesPerSecond())
                        .count("asdus", "ASDUs", rate.asdus())));
                curves.computeIfAbsent(rate, _ -> new ArrayList<>())
                        .add(delivery.delay().curve(entrant.toString()));
            }
            if (plan.mostStreams > 0) {
                capacities.add(capacity(entrant, probe));
            }
        }
    }

    private Row capacity(MeasuredSetup entrant, Probe probe) {
        Map<Integer, Delivery> trials = new HashMap<>();
        int streams = highest(plan.mostStreams, count -> {
            Delivery trial = probe.samples(count, Rate.FASTEST, plan.trial);
            progress.accept("  " + entrant + ", " + count + " streams: " + trial.summary());
            trials.put(count, trial);
            return failure(trial).isEmpty();
        });
        Delivery best = trials.get(streams);
        return entrant.row()
                .count("streams", "Streams", streams)
                .count("framesPerSecond", "Frames/s", (long) streams * Rate.FASTEST.framesPerSecond())
                .tail(best == null ? new Distribution() : best.delay())
                .text(
                        "limit",
                        "Limit",
                        Optional.ofNullable(trials.get(streams + 1))
                                .flatMap(Streams::failure)
                                .orElse("end of search"));
    }

    private static Optional<String> failure(Delivery trial) {
        if (trial.probeDrops() > 0 || trial.lateness().median() > BACKLOG_MICROS) {
            return Optional.of("probe");
        }
        if (trial.lost() > 0) {
            return Optional.of("loss");
        }
        return trial.delay().median() > BACKLOG_MICROS ? Optional.of("backlog") : Optional.empty();
    }

    /** The greatest count up to {@code most} that passes, or 0. No trial has more than twice the last that passed, or 8. */
    static int highest(int most, IntPredicate passes) {
        int good = 0;
        int bad = most + 1;
        while (bad - good > 1) {
            int count = bad > most ? Math.min(most, Math.max(8, 2 * good)) : (good + bad) / 2;
            if (passes.test(count)) {
                good = count;
            } else {
                bad = count;
            }
        }
        return good;
    }
}
