package org.cep.bench.soak;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.HdrHistogram.Histogram;
import org.cep.bench.devices.MergingUnit;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.BoxSettings;
import org.cep.bench.lab.DataPath;
import org.cep.bench.lab.Lab;
import org.cep.bench.lab.Status;
import org.cep.bench.soak.Finding.Bound;
import org.cep.core.crypto.FrameAlgorithm;

/** Measures the promises about faults that have a time or a rate in them, for one algorithm on one path. */
public final class FaultTimings {
    /** In the order in which they run: each later one uses up some of the lab. */
    public enum Trial {
        RESTART,
        REVOCATION,
        FLOOD,
        TCP
    }

    private static final int RESTARTS = 5;
    private static final int FORGERIES_PER_SECOND = 50_000;
    private static final int GOOSE_PER_SECOND = 200;
    private static final Duration QUIET = Duration.ofSeconds(3);
    private static final Duration REVOCATION_PATIENCE = Duration.ofSeconds(30);

    private final BoxSettings settings;
    private final DataPath path;
    private final String setup;
    private final Duration loadTime;
    private final Consumer<String> progress;
    private final List<Finding> findings = new ArrayList<>();
    private String trial = "";

    /** The flood and each TCP transfer last for {@code loadTime}. */
    public FaultTimings(FrameAlgorithm algorithm, DataPath path, Duration loadTime, Consumer<String> progress) {
        settings = BoxSettings.DEFAULT.withAlgorithm(algorithm.name()).withPath(path);
        setup = algorithm + " " + path;
        this.path = path;
        this.loadTime = loadTime;
        this.progress = progress;
    }

    public List<Finding> run(Set<Trial> trials) {
        begin("starting the lab");
        try (Lab lab = Lab.withManagementNetwork()) {
            Box near = lab.addBox("near", settings);
            Box far = lab.addBox("far", settings);
            List<Box> doomed = trials.contains(Trial.REVOCATION)
                    ? List.of(lab.addBox("third", settings), lab.addBox("fourth", settings))
                    : List.of();
            lab.protect();
            if (path == DataPath.KERNEL) {
                near.requireKernelPath();
            }
            if (trials.contains(Trial.RESTART)) {
                restart(far);
            }
            if (trials.contains(Trial.REVOCATION)) {
                begin("revocation via the authority");
                revoke(lab, doomed.getFirst(), near, far);
                begin("revocation via a peer");
                far.host()
                        .ip("route add blackhole " + lab.authority().endpoint().host());
                revoke(lab, doomed.getLast(), near, far);
            }
            if (trials.contains(Trial.FLOOD)) {
                flood(near, far);
            }
            if (trials.contains(Trial.TCP)) {
                BulkTransfer.Ends ends = BulkTransfer.Ends.attach(near, far);
                begin("TCP");
                transfer(ends, near, far);
                begin("TCP at 100 Mbit/s");
                near.configure(settings.with("ports", "bus-speed: 100"));
                near.daemon().kill();
                near.daemon().start();
                near.awaitReady();
                transfer(ends, near, far);
            }
        }
        return List.copyOf(findings);
    }

    private void restart(Box box) {
        begin("restart");
        long keyed = 0;
        long ready = 0;
        for (int i = 0; i < RESTARTS; i++) {
            box.daemon().kill();
            Instant started = Instant.now();
            box.daemon().start();
            Instant readyAt = loggedAt(box, Box.READY_LINE);
            Instant warmAt = loggedAt(box, "the data path is warm");
            keyed = Math.max(keyed, Duration.between(warmAt, readyAt).toMillis());
            ready = Math.max(ready, Duration.between(started, readyAt).toMillis());
        }
        add("warm to keyed, worst of " + RESTARTS, keyed, "ms", Bound.atMost(1000));
        add("start to keyed, worst of " + RESTARTS, ready, "ms", Bound.NONE);
    }

    private static Instant loggedAt(Box box, String text) {
        box.daemon().awaitLog(text);
        String line = box.daemon()
                .log()
                .lines()
                .filter(candidate -> candidate.contains(text))
                .findFirst()
                .orElseThrow();
        return Instant.parse(line.substring(0, line.indexOf(' ')));
    }

    /** The revoked box never hears of it. The clock starts before the command does. */
    private void revoke(Lab lab, Box revoked, Box near, Box far) {
        try (Traffic traffic = Traffic.among(List.of(near, far, revoked))) {
            traffic.publishGoose(GOOSE_PER_SECOND);
            traffic.advance(GOOSE_PER_SECOND);
            traffic.down(revoked);
            revoked.controlCable().block();
            List<Flow> from = List.of(traffic.flow(revoked, near), traffic.flow(revoked, far));
            List<Flow> to = List.of(traffic.flow(near, revoked), traffic.flow(far, revoked));
            long startNanos = System.nanoTime();
            lab.authority().revoke(revoked.name());
            Await.within(
                    REVOCATION_PATIENCE,
                    () -> System.nanoTime() - Math.max(latestNanos(from), latestNanos(to)) > QUIET.toNanos());
            add("until its frames are refused", (latestNanos(from) - startNanos) / 1e6, "ms", Bound.atMost(5000));
            add("until its keys open nothing", (latestNanos(to) - startNanos) / 1e6, "ms", Bound.atMost(5000));
            addLosses("lost between the others", traffic);
        }
        revoked.cutPower();
    }

    private static long latestNanos(List<Flow> flows) {
        return flows.stream().mapToLong(Flow::latestNanos).max().orElseThrow();
    }

    private void flood(Box publisher, Box victim) {
        begin("flood");
        Status before = victim.status();
        int logBefore = victim.daemon().log().length();
        try (Traffic traffic = Traffic.among(List.of(publisher, victim))) {
            traffic.publishSamples(publisher);
            Flow flow = traffic.flow(publisher, victim);
            try (Forger forger = new Forger(publisher, victim)) {
                long startNanos = System.nanoTime();
                long genuine = flow.stream().sent();
                forger.flood(FORGERIES_PER_SECOND, loadTime);
                double seconds = (System.nanoTime() - startNanos) / 1e9;
                genuine = flow.stream().sent() - genuine;
                add("forged", forger.sent() / seconds, "frames/s", Bound.atLeast(0.99 * FORGERIES_PER_SECOND));
                add("genuine", genuine / seconds, "frames/s", Bound.atLeast(0.99 * MergingUnit.FRAMES_PER_SECOND));
            }
            addLosses("genuine lost", traffic);
            addDelays("genuine", flow);
        }
        add(
                "refused for their tag",
                victim.status().droppedSince(before).getOrDefault("bad-tag", 0L),
                "frames",
                Bound.atLeast(1));
        add(
                "peak resident",
                Footprint.megabytes(Footprint.of(victim.daemon()).peakResidentBytes()),
                "MB",
                Bound.atMost(192));
        add("logged", victim.daemon().log().length() - logBefore, "bytes", Bound.NONE);
    }

    private void transfer(BulkTransfer.Ends ends, Box near, Box far) {
        try (Traffic traffic = new Traffic(ends.taps());
                BulkTransfer transfer = new BulkTransfer(ends)) {
            long startNanos = System.nanoTime();
            traffic.publishGoose(GOOSE_PER_SECOND);
            Await.pause(loadTime);
            add("throughput", transfer.receivedBytes() * 8e3 / (System.nanoTime() - startNanos), "Mbit/s", Bound.NONE);
            addLosses("GOOSE lost", traffic);
            addDelays("GOOSE", traffic.flow(near, far));
            add("damaged", transfer.finish() ? 0 : 1, "transfers", Bound.atMost(0));
        }
    }

    private void addLosses(String figure, Traffic traffic) {
        traffic.finish().forEach(progress);
        long faulty = traffic.totals().stream()
                .mapToLong(flow -> flow.lost() + flow.disordered() + flow.altered())
                .sum();
        add(figure, faulty, "frames", Bound.atMost(0));
    }

    private void addDelays(String kind, Flow flow) {
        Histogram delays = flow.delays();
        add(kind + " delay, median", delays.getValueAtPercentile(50) / 1e6, "ms", Bound.NONE);
        add(kind + " delay, 99th percentile", delays.getValueAtPercentile(99) / 1e6, "ms", Bound.NONE);
        add(kind + " delay, worst", delays.getMaxValue() / 1e6, "ms", Bound.NONE);
    }

    private void begin(String next) {
        trial = next;
        progress.accept(setup + ": " + next);
    }

    private void add(String figure, Number value, String unit, Bound bound) {
        findings.add(new Finding(setup, trial, figure, value.doubleValue(), unit, bound));
    }
}
