package org.cep.bench.speed;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.report.Curve;
import org.cep.bench.report.Plot;
import org.cep.bench.report.Row;
import org.cep.bench.report.Section;

/** A long run of streams with rekeys, during which each CEP's JVM logs its own pauses. */
public final class Pauses {
    private static final long TARGET_NANOS = 500_000;
    private static final int ORDINARY_FRAMES = 9;
    private static final Duration PROGRESS = Duration.ofSeconds(30);

    /** What to send, and how long each key lives meanwhile. */
    public record Plan(Duration time, int streams, Duration rekeyAfter) {}

    private final Plan plan;
    private final Consumer<String> progress;
    private final List<Row> jvms = new ArrayList<>();
    private final List<Row> causes = new ArrayList<>();
    private final List<Row> flows = new ArrayList<>();
    private final List<Row> loneFrames = new ArrayList<>();
    private final List<Curve> curves = new ArrayList<>();

    public Pauses(Plan plan, Consumer<String> progress) {
        this.plan = plan;
        this.progress = progress;
    }

    public Findings run(Comparison comparison) {
        comparison
                .with(settings -> settings.withProtection("rekey-after: " + plan.rekeyAfter.toSeconds() + "s")
                        .withJavaOptions(
                                settings.javaOptions() + " -Xlog:safepoint=info:file=" + log("%p") + "::filecount=0"))
                .eachAfresh(progress, this::measure);
        return new Findings(
                comparison.notes(),
                List.of(
                        Section.of(
                                "JVM pauses since the CEPs were ready, in microseconds",
                                jvms,
                                "\"Reaching\" is the wait for every thread to stop, which includes waiting for a core; \"At\" is the JVM's own work."),
                        Section.of("Those pauses by cause", causes),
                        Section.of("The streams meanwhile, with delays in microseconds", flows, Delivery.EXPLANATION)
                                .with(List.of(new Plot("One-way delay", curves))),
                        Section.of("Lone GOOSE frames at the end, one way, in microseconds", loneFrames)));
    }

    private void measure(MeasuredSetup entrant, Testbed testbed) {
        Map<Box, Integer> beforeReady = new LinkedHashMap<>();
        testbed.boxes().forEach(box -> beforeReady.put(box, safepoints(box).size()));
        try (Probe probe = new Probe(testbed)) {
            probe.warmUp();
            Delivery delivery = stream(entrant, probe);
            List<Double> first = List.of(probe.goose());
            List<Double> ordinary = probe.ordinaryGoose(ORDINARY_FRAMES);
            flows.add(delivery.addTo(entrant.row().count("streams", "Streams", plan.streams)));
            curves.add(delivery.delay().curve(entrant.toString()));
            loneFrames.add(Starts.lone(entrant, "ordinary", ordinary, ordinary));
            loneFrames.add(Starts.lone(entrant, "first after SV only", first, ordinary));
        }
        beforeReady.forEach((box, earlier) -> {
            List<Safepoint> pauses = safepoints(box).stream().skip(earlier).toList();
            String role = box.equals(testbed.near) ? "publisher" : "subscriber";
            jvms.add(describe(entrant.row().text("cep", "CEP", role), pauses)
                    .count("rekeys", "Rekeys", new Admin(box).status().rekeys())
                    .figure("peakResidentMiB", "Peak MiB", peakResidentMiB(box), 1));
            pauses.stream()
                    .collect(Collectors.groupingBy(Safepoint::operation, TreeMap::new, Collectors.toList()))
                    .forEach((cause, own) -> causes.add(
                            describe(entrant.row().text("cep", "CEP", role).text("cause", "Cause", cause), own)));
        });
    }

    private Delivery stream(MeasuredSetup entrant, Probe probe) {
        progress.accept("  " + entrant + ": " + plan.streams + " streams for " + plan.time.toSeconds() + " s");
        System.gc();
        Flow flow = probe.start(plan.streams, Rate.FASTEST, Rate.FASTEST.ticksIn(plan.time));
        for (Duration done = PROGRESS; done.compareTo(plan.time) < 0; done = done.plus(PROGRESS)) {
            Await.pause(PROGRESS);
            progress.accept(Long.toString(done.toSeconds()).concat(" s"));
        }
        return flow.await();
    }

    private static Row describe(Row row, List<Safepoint> pauses) {
        return row.count("pauses", "Pauses", pauses.size())
                .count(
                        "over500Micros",
                        "Over 500",
                        pauses.stream()
                                .filter(pause -> pause.totalNanos() > TARGET_NANOS)
                                .count())
                .micros("longest", "Longest", longest(pauses, Safepoint::totalNanos))
                .micros("longestReaching", "Longest reaching", longest(pauses, Safepoint::reachingNanos))
                .micros("longestAt", "Longest at", longest(pauses, Safepoint::atNanos));
    }

    private static double longest(List<Safepoint> pauses, ToLongFunction<Safepoint> nanos) {
        return pauses.stream().mapToLong(nanos).max().orElse(0) / 1e3;
    }

    /** The lab's /run is private and in memory. */
    private static Path log(String process) {
        return Path.of("/run/safepoints-" + process + ".log");
    }

    private static List<Safepoint> safepoints(Box box) {
        box.daemon().requireAlive();
        return Safepoint.parse(read(log(Long.toString(box.daemon().pid()))));
    }

    private static double peakResidentMiB(Box box) {
        var peak = Pattern.compile("VmHWM:\\s*(\\d+) kB")
                .matcher(read(Path.of("/proc/" + box.daemon().pid() + "/status")));
        return peak.find() ? Long.parseLong(peak.group(1)) / 1024.0 : Double.NaN;
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
