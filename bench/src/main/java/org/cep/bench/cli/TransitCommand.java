package org.cep.bench.cli;

import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.cep.bench.lab.DataPath;
import org.cep.bench.speed.Comparison;
import org.cep.bench.speed.Findings;
import org.cep.bench.speed.Transit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "transit",
        header = "Measures one-way delay for lone trips, among four SV streams, and on a busy host.",
        description = "By default it tries HMAC-SHA256 on the kernel path, which needs root, and on the Java path with"
                + " af-packet. Each contender takes a little over a minute.")
final class TransitCommand extends MeasuringCommand {
    @Mixin
    private ComparisonOptions ceps = new ComparisonOptions();

    @Mixin
    private PeerOptions peers = new PeerOptions();

    @Option(names = "--rounds", paramLabel = "N", description = "Under each load. Default: ${DEFAULT-VALUE}.")
    private int rounds = 5;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            converter = Quantities.Time.class,
            description = "Of each round. Default: 4s.")
    private Duration time = Duration.ofSeconds(4);

    @Option(
            names = "--sender-core",
            paramLabel = "N",
            description =
                    "Has every frame arrive on this core, as from an adapter with one interrupt. Default: on any.")
    private @Nullable Integer senderCore;

    @Override
    Callable<Findings> prepare() {
        int lastCore = Runtime.getRuntime().availableProcessors() - 1;
        OptionalInt core = senderCore == null
                ? OptionalInt.empty()
                : OptionalInt.of(Quantities.within("--sender-core", senderCore, 0, lastCore));
        Transit transit = new Transit(Quantities.within("--rounds", rounds, 1, 100), time, core, this::progress);
        List<DataPath> paths =
                Stream.of(DataPath.usual(), DataPath.AF_PACKET).distinct().toList();
        Comparison comparison = ceps.comparison(peers.baselines(), paths, ComparisonOptions.usualAlgorithm());
        return () -> transit.run(comparison);
    }
}
