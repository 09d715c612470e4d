package org.cep.bench.soak;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.BoxSettings;
import org.cep.bench.lab.DataPath;
import org.cep.bench.lab.Lab;
import org.cep.bench.lab.Status;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.wire.Problem;

/** Three CEPs that carry SV and GOOSE and rekey every 5 s, through a long run of seeded faults. */
public final class Soak {
    /** What to run. The seed fixes the faults and their lengths. */
    public record Plan(Duration duration, long seed, FrameAlgorithm algorithm, DataPath path) {
        /** Whether frames must cross while a CEP has no process. */
        boolean isHitless() {
            return path.runsInKernel(algorithm);
        }
    }

    private static final int GOOSE_PER_SECOND = 50;
    private static final int MAX_SAMPLES = 1200;

    private final Plan plan;
    private final Consumer<String> progress;
    private final SortedMap<String, SoakReport.Lives> lives = new TreeMap<>();
    private final SortedMap<String, Integer> faults = new TreeMap<>();
    private final List<Footprint> history = Collections.synchronizedList(new ArrayList<>());
    private long startNanos;

    public Soak(Plan plan, Consumer<String> progress) {
        this.plan = plan;
        this.progress = progress;
    }

    public SoakReport run() {
        progress.accept("Starting three CEPs and their authority; the seed is " + plan.seed);
        try (Lab lab = Lab.withManagementNetwork()) {
            BoxSettings settings = BoxSettings.DEFAULT.withPath(plan.path).withProtection("rekey-after: 5s");
            BoxSettings chosen = settings.withAlgorithm(plan.algorithm.name());
            Box unit = lab.addBox("merging-unit", plan.algorithm.signature() == null ? chosen : settings);
            Box relay = lab.addBox("relay", chosen);
            lab.addBox("io-box", chosen);
            lab.protect();
            if (plan.path == DataPath.KERNEL) {
                lab.boxes().forEach(Box::requireKernelPath);
            }
            try (Traffic traffic = Traffic.among(lab.boxes())) {
                startNanos = System.nanoTime();
                traffic.publishSamples(unit);
                traffic.publishGoose(GOOSE_PER_SECOND);
                return endure(lab, unit, relay, traffic);
            }
        }
    }

    private SoakReport endure(Lab lab, Box unit, Box steady, Traffic traffic) {
        List<Box> boxes = lab.boxes();
        List<String> incidents = new ArrayList<>();
        FaultInjector faultInjector =
                new FaultInjector(lab, steady, traffic, plan, fault -> narrate(fault, traffic), this::weigh);
        double samplesPerSecond = Math.min(1, (double) MAX_SAMPLES / plan.duration.toSeconds());

        try (var _ = new Ticker("footprint", samplesPerSecond, () -> sample(steady))) {
            while (elapsed().compareTo(plan.duration) < 0) {
                faults.merge(faultInjector.strike().label(), 1, Integer::sum);
                boxes.forEach(box -> box.daemon().requireAlive());
            }
            boxes.forEach(this::weigh);

        } catch (Problem problem) {
            incidents.add("the run ended early: " + problem.getMessage());
        }
        Duration elapsed = elapsed();
        long samples = traffic.flow(unit, steady).stream().sent();
        incidents.addAll(traffic.finish());
        return new SoakReport(
                plan,
                elapsed,
                Math.round(samples * 1000.0 / elapsed.toMillis()),
                faults,
                traffic.totals(),
                lives,
                new SoakReport.Survivor(steady.name(), List.copyOf(history)),
                incidents);
    }

    private void sample(Box box) {
        try {
            history.add(Footprint.of(box.daemon()));
        } catch (Problem | UncheckedIOException gone) {
            // The main loop reports a CEP that has exited.
        }
    }

    /** Called once in each life of a CEP, at its end. */
    private void weigh(Box box) {
        Status status = box.status();
        long peak = Footprint.of(box.daemon()).peakResidentBytes();
        lives.merge(box.name(), new SoakReport.Lives(peak, status.rekeys(), status.dropped()), SoakReport.Lives::plus);
    }

    private void narrate(String fault, Traffic traffic) {
        List<Flow.Totals> totals = traffic.totals();
        progress.accept(String.format(
                Locale.ROOT,
                "%tT %3d%%  %,d delivered, %,d lost; next: %s",
                Instant.now().atZone(ZoneOffset.UTC),
                100 * elapsed().toMillis() / plan.duration.toMillis(),
                totals.stream().mapToLong(Flow.Totals::delivered).sum(),
                totals.stream().mapToLong(Flow.Totals::lost).sum(),
                fault));
    }

    private Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }
}
