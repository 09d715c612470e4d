package org.cep.bench.cli;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.cep.bench.lab.DataPath;
import org.cep.bench.speed.Comparison;
import org.cep.bench.speed.Findings;
import org.cep.bench.speed.Rate;
import org.cep.bench.speed.Streams;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "stream",
        header = "Measures the delay and loss of Sampled Values, and the highest loss-free rate.",
        description = "By default it tries HMAC-SHA256 on each path, which takes about a minute a path.")
final class StreamCommand extends MeasuringCommand {
    @Mixin
    private ComparisonOptions ceps = new ComparisonOptions();

    @Mixin
    private PeerOptions peers = new PeerOptions();

    @Option(
            names = "--rate",
            paramLabel = "RATE",
            split = ",",
            converter = Quantities.Rates.class,
            defaultValue = "4000,4800,2400x2,2400x6,1600x8,1920x8",
            description = "Frames a second, and after an x the ASDUs in each. Default: ${DEFAULT-VALUE}.")
    private List<Rate> rates = new ArrayList<>();

    @Option(
            names = "--streams",
            paramLabel = "N",
            description = "How many streams run at each rate. Default: ${DEFAULT-VALUE}.")
    private int streams = 1;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            converter = Quantities.Time.class,
            description = "At each rate. Default: 1500ms.")
    private Duration time = Duration.ofMillis(1500);

    @Option(
            names = "--max-streams",
            paramLabel = "N",
            description = "Where the search for the highest rate ends; 0 leaves it out. Default: ${DEFAULT-VALUE}.")
    private int mostStreams = 128;

    @Option(
            names = "--trial",
            paramLabel = "TIME",
            converter = Quantities.Time.class,
            description = "Of each step of the search. Default: 1s.")
    private Duration trial = Duration.ofSeconds(1);

    @Override
    Callable<Findings> prepare() {
        var plan = new Streams.Plan(
                rates.stream().distinct().toList(),
                Quantities.within("--streams", streams, 1, Streams.MAX_STREAMS),
                time,
                Quantities.within("--max-streams", mostStreams, 0, Streams.MAX_STREAMS),
                trial);
        Comparison comparison =
                ceps.comparison(peers.baselines(), DataPath.possible(), ComparisonOptions.usualAlgorithm());
        return () -> new Streams(plan, this::progress).run(comparison);
    }
}
