package org.cep.bench.cli;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.cep.bench.lab.DataPath;
import org.cep.bench.speed.Comparison;
import org.cep.bench.speed.Findings;
import org.cep.bench.speed.Flood;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "flood",
        header = "Floods each port of a CEP, and measures how its control thread, its watchdog and the host fare.",
        description = "By default it tries HMAC-SHA256 on the Java path (af-packet), which takes about a minute.")
final class FloodCommand extends MeasuringCommand {
    @Mixin
    private ComparisonOptions ceps = new ComparisonOptions();

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            converter = Quantities.Time.class,
            description = "Of each of the three timed measurements during a flood. Default: 5s.")
    private Duration time = Duration.ofSeconds(5);

    @Override
    Callable<Findings> prepare() {
        Comparison comparison =
                ceps.comparison(List.of(), List.of(DataPath.AF_PACKET), ComparisonOptions.usualAlgorithm());
        return () -> new Flood(time, this::progress).run(comparison);
    }
}
