package org.cep.bench.cli;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.cep.bench.lab.DataPath;
import org.cep.bench.speed.Comparison;
import org.cep.bench.speed.Findings;
import org.cep.bench.speed.Starts;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "start",
        header = "Measures the time to ready, and whether first frames are slower than later ones.",
        description = "By default it tries HMAC-SHA256 on the Java path (af-packet), which takes about a minute.")
final class StartCommand extends MeasuringCommand {
    @Mixin
    private ComparisonOptions ceps = new ComparisonOptions();

    @Option(
            names = "--starts",
            paramLabel = "N",
            description = "How often both CEPs are restarted. Default: ${DEFAULT-VALUE}.")
    private int starts = 3;

    @Option(
            names = "--sv-only",
            paramLabel = "TIME",
            converter = Quantities.Time.class,
            description = "How long SV flows after each start before the first GOOSE. Default: 3s.")
    private Duration svOnly = Duration.ofSeconds(3);

    @Option(names = "--rekeys", paramLabel = "N", description = "After each start. Default: ${DEFAULT-VALUE}.")
    private int rekeys = 3;

    @Override
    Callable<Findings> prepare() {
        var plan = new Starts.Plan(
                Quantities.within("--starts", starts, 1, 1000), svOnly, Quantities.within("--rekeys", rekeys, 0, 1000));
        Comparison comparison =
                ceps.comparison(List.of(), List.of(DataPath.AF_PACKET), ComparisonOptions.usualAlgorithm());
        return () -> new Starts(plan, this::progress).run(comparison);
    }
}
