package org.cep.bench.cli;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.cep.bench.lab.DataPath;
import org.cep.bench.speed.Comparison;
import org.cep.bench.speed.Findings;
import org.cep.bench.speed.Pauses;
import org.cep.bench.speed.Streams;
import org.cep.core.wire.Problem;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "pauses",
        header = "Measures the CEPs' JVM pauses and memory under a steady load with rekeys.",
        description = "By default it tries HMAC-SHA256 on the Java path (af-packet) for ten minutes.")
final class PausesCommand extends MeasuringCommand {
    @Mixin
    private ComparisonOptions ceps = new ComparisonOptions();

    @Option(names = "--duration", paramLabel = "TIME", converter = Quantities.Time.class, description = "Default: 10m.")
    private Duration time = Duration.ofMinutes(10);

    @Option(names = "--streams", paramLabel = "N", description = "Of 4,800 frames/s each. Default: ${DEFAULT-VALUE}.")
    private int streams = 8;

    @Option(
            names = "--rekey-after",
            paramLabel = "TIME",
            converter = Quantities.Time.class,
            description = "Each key's lifetime. Default: 10s.")
    private Duration rekeyAfter = Duration.ofSeconds(10);

    @Override
    Callable<Findings> prepare() {
        if (rekeyAfter.toMillisPart() != 0) {
            throw new Problem("--rekey-after must be a whole number of seconds");
        }
        var plan = new Pauses.Plan(time, Quantities.within("--streams", streams, 1, Streams.MAX_STREAMS), rekeyAfter);
        Comparison comparison =
                ceps.comparison(List.of(), List.of(DataPath.AF_PACKET), ComparisonOptions.usualAlgorithm());
        return () -> new Pauses(plan, this::progress).run(comparison);
    }
}
