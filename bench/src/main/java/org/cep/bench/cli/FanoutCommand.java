package org.cep.bench.cli;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.cep.appliance.port.Capture;
import org.cep.bench.speed.Fanout;
import org.cep.bench.speed.Findings;
import org.cep.bench.speed.Lineup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "fanout",
        header = "Measures how long one publisher takes to key many subscribers, and what that does to its stream.",
        description = "By default it tries HMAC-SHA256 on af-packet, which takes under a minute.")
final class FanoutCommand extends MeasuringCommand {
    @Mixin
    private LineupOptions ceps = new LineupOptions();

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
        Lineup lineup = ceps.lineup(List.of(), List.of(Capture.AF_PACKET), LineupOptions.usualAlgorithm());
        return () -> fanout.run(lineup);
    }
}
