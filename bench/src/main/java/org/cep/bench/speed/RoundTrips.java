package org.cep.bench.speed;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.report.Distribution;
import org.cep.bench.report.Plot;
import org.cep.bench.report.Row;
import org.cep.bench.report.Section;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** Sequential round trips against a mirror, in the paper's two tables. */
public final class RoundTrips {
    /** What makes the trip. */
    public enum Traffic {
        GOOSE,
        UDP
    }

    private static final Duration REMOTE_PATIENCE = Duration.ofSeconds(10);

    /** The first series of a kind also has this process's own code to compile. */
    private static final int FIRST_WARM_UP_FACTOR = 3;

    private record Series(MeasuredSetup entrant, Distribution times, long answered, long lost, double perSecond) {
        /** A lost round trip is within no limit. */
        double percentWithin(int millis) {
            return answered == 0
                    ? 0
                    : 100.0
                            * times.countWithin(Duration.ofMillis(millis))
                            / times.count()
                            * answered
                            / (answered + lost);
        }
    }

    private final Duration warmUp;
    private final Duration time;
    private final Duration gap;
    private final Consumer<String> progress;
    private final Map<Traffic, List<Series>> series = new EnumMap<>(Traffic.class);

    /** {@code gap} is the pause between an answer and the next request. */
    public RoundTrips(Duration warmUp, Duration time, Duration gap, Consumer<String> progress) {
        this.warmUp = warmUp;
        this.time = time;
        this.gap = gap;
        this.progress = progress;
    }

    public Findings inLab(Comparison comparison, List<Traffic> kinds) {
        if (kinds.contains(Traffic.UDP) && !Testbed.installed("ethtool")) {
            throw new Problem(
                    "UDP in the lab needs ethtool. Add --traffic goose, or as root run: apt-get install ethtool");
        }
        comparison.eachInTurn(
                progress, (entrant, testbed) -> kinds.forEach(traffic -> measure(entrant, testbed, traffic)));
        return findings(comparison.notes());
    }

    void measure(MeasuredSetup entrant, Testbed testbed, Traffic traffic) {
        try (var _ = new Mirror(station(testbed, testbed.far, traffic));
                Station near = station(testbed, testbed.near, traffic)) {
            measure(entrant, traffic, new Pinger(near, gap, testbed::settle), Await.PATIENCE);
        }
    }

    /** Measures whatever lies between this machine and a mirror, which the operator says uses this algorithm. */
    public Findings between(Map<Traffic, Station> stations, String label, Optional<FrameAlgorithm> algorithm) {
        MeasuredSetup entrant =
                new MeasuredSetup(label, algorithm.map(FrameAlgorithm::name).orElse("not stated"));
        List<Long> self = List.of(ProcessHandle.current().pid());
        Runnable settle = () -> CompilerWait.await(self, Duration.ofMillis(100));
        stations.forEach(
                (traffic, station) -> measure(entrant, traffic, new Pinger(station, gap, settle), REMOTE_PATIENCE));
        return findings(List.of(
                "Measured against cep-bench mirror. The path and the algorithm are as the command line names them."));
    }

    private static Station station(Testbed testbed, Box box, Traffic traffic) {
        return switch (traffic) {
            case GOOSE ->
                new Station(
                        Wire.of(testbed.openDevice(box)),
                        new Echo.OfGoose(box.devices().getFirst()));
            case UDP -> new Station(testbed.openUdp(box), new Echo.OfUdp());
        };
    }

    private void measure(MeasuredSetup entrant, Traffic traffic, Pinger pinger, Duration patience) {
        if (!pinger.makesContact(patience)) {
            throw new Problem("no " + traffic + " came back through " + Text.printable(entrant.path()) + " within "
                    + patience.toSeconds()
                    + " s. Is the mirror running, and are both ends' addresses bound to their CEPs?");
        }
        Distribution times = RoundTripBenchmark.sample(
                pinger, warmUp.multipliedBy(series.containsKey(traffic) ? 1 : FIRST_WARM_UP_FACTOR), time);
        series.computeIfAbsent(traffic, _ -> new ArrayList<>())
                .add(new Series(entrant, times, pinger.answered(), pinger.lost(), pinger.perSecond()));
        progress.accept(String.format(
                Locale.ROOT,
                "  %s, %s: median %.1f us, p99 %.1f us, %d lost",
                entrant,
                traffic,
                times.median(),
                times.percentile(99),
                pinger.lost()));
    }

    Findings findings(List<String> notes) {
        List<Section> sections = new ArrayList<>();
        series.forEach((traffic, all) -> {
            sections.add(Section.of(
                            traffic + " round trips, in microseconds",
                            all.stream().map(RoundTrips::timesRow).toList(),
                            "The paper's columns are from other hardware, with UDP.")
                    .with(plots(traffic, all)));
            sections.add(Section.of(
                    traffic + " throughput and message types",
                    all.stream().map(RoundTrips::sharesRow).toList(),
                    "One packet is under way at a time. 6 ms suits message types 1A and 4, and 40 ms the others.",
                    "A packet with no answer in " + Pinger.TIMEOUT.toSeconds()
                            + " s is lost, and is left out of the times."));
        });
        return new Findings(
                Stream.concat(notes.stream(), Stream.of(PublishedFigures.CREDIT))
                        .toList(),
                sections);
    }

    private static Row timesRow(Series series) {
        Distribution times = series.times;
        Row row = series.entrant
                .row()
                .micros("mean", "Mean", times.mean())
                .micros("deviation", "Deviation", times.deviation())
                .micros("min", "Min", times.min())
                .tail(times);
        PublishedFigures.on(series.entrant).ifPresent(paper -> paper.addTimes(row));
        return row;
    }

    private static Row sharesRow(Series series) {
        Row row = series.entrant
                .row()
                .count("answered", "Answered", series.answered)
                .count("lost", "Lost", series.lost)
                .figure("perSecond", "Packets/s", series.perSecond, 0)
                .figure("percentWithin6ms", "% in 6 ms", series.percentWithin(6), 3)
                .figure("percentWithin40ms", "% in 40 ms", series.percentWithin(40), 3);
        PublishedFigures.on(series.entrant).ifPresent(paper -> paper.addShares(row));
        return row;
    }

    /** One plot across the paths, each with its first algorithm, and one for each path that had several. */
    private static List<Plot> plots(Traffic traffic, List<Series> all) {
        Map<String, List<Series>> byPath = all.stream()
                .collect(Collectors.groupingBy(
                        series -> series.entrant.path(), LinkedHashMap::new, Collectors.toList()));
        List<Plot> plots = new ArrayList<>();
        plots.add(new Plot(
                traffic + " round trips by path",
                byPath.values().stream()
                        .map(List::getFirst)
                        .map(series -> series.times.curve(series.entrant.toString()))
                        .toList()));
        byPath.forEach((path, own) -> {
            if (own.size() > 1) {
                plots.add(new Plot(
                        traffic + " round trips with " + path,
                        own.stream()
                                .map(series -> series.times.curve(series.entrant.algorithm()))
                                .toList()));
            }
        });
        return plots;
    }
}
