package org.cep.bench.cli;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.cep.bench.lab.DataPath;
import org.cep.bench.speed.Comparison;
import org.cep.bench.speed.Fanout;
import org.cep.bench.speed.Findings;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "fanout",
        header = "Measures how long one publisher takes to key many subscribers, and what that does to its stream.",
        description =
                "By default it tries HMAC-SHA256 on the kernel path as root, else af-packet, which takes under a minute.")
final class FanoutCommand extends MeasuringCommand {
    @Mixin
    private ComparisonOptions ceps = new ComparisonOptions();

    @Option(names = "--subscribers", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    private int subscribers = 100;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            converter = Quantities.Time.class,
            description = "How long the stream is measured beforehand. Default: 3s.")
    private Duration baseline = Duration.ofSeconds(3);

    @Override
    Callable<Findings> prepare() {
        Fanout fanout = new Fanout(
                Quantities.within("--subscribers", subscribers, 1, Fanout.MAX_SUBSCRIBERS), baseline, this::progress);
        Comparison comparison =
                ceps.comparison(List.of(), List.of(DataPath.usual()), ComparisonOptions.usualAlgorithm());
        return () -> fanout.run(comparison);
    }
}
