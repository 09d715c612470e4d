package org.cep.bench.cli;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.cep.bench.lab.DataPath;
import org.cep.bench.speed.Comparison;
import org.cep.bench.speed.Findings;
import org.cep.bench.speed.Saturation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "saturate",
        header = "Measures the delay of GOOSE on a 100 Mbit/s bus that bulk traffic fills in both directions.",
        description =
                "By default it tries HMAC-SHA256 on the kernel path as root, else af-packet. Each contender takes about 40 s.")
final class SaturateCommand extends MeasuringCommand {
    @Mixin
    private ComparisonOptions ceps = new ComparisonOptions();

    @Mixin
    private PeerOptions peers = new PeerOptions();

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            converter = Quantities.Time.class,
            description = "Of each of the six measurements. Default: 4s.")
    private Duration time = Duration.ofSeconds(4);

    @Override
    Callable<Findings> prepare() {
        Comparison comparison =
                ceps.comparison(peers.baselines(), List.of(DataPath.usual()), ComparisonOptions.usualAlgorithm());
        return () -> new Saturation(time, this::progress).run(comparison);
    }
}
