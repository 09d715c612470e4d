package org.cep.bench.cli;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.cep.authority.registry.Registrar;
import org.cep.bench.scale.Capacity;
import org.cep.bench.speed.Findings;
import org.cep.core.control.Health;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "authority",
        header = "Measures one authority with thousands of CEPs, and how soon a change reaches them all.",
        description =
                "The authority and its commands are real; the CEPs are light subscribers. It takes a minute or two.")
final class AuthorityCommand extends MeasuringCommand {
    @Option(names = "--ceps", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    private int ceps = 2000;

    @Option(names = "--streams", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    private int streams = 20_000;

    @Option(names = "--buses", paramLabel = "N", description = "How many buses share them. Default: ${DEFAULT-VALUE}.")
    private int buses = 5;

    @Option(
            names = "--rounds",
            paramLabel = "N",
            description = "How often each kind of change is made. Default: ${DEFAULT-VALUE}.")
    private int rounds = 3;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            converter = Quantities.Time.class,
            description = "How long the authority is watched with nothing changing. Default: 20s.")
    private Duration steady = Duration.ofSeconds(20);

    @Override
    Callable<Findings> prepare() {
        Quantities.within("--buses", buses, 1, 1000);
        Quantities.within("--rounds", rounds, 1, 9);
        // Each round revokes one, and two must be left.
        Quantities.within(
                "--ceps", ceps, buses * (rounds + 2), Math.min(10_000, buses * (Registrar.MAX_CEPS_PER_BUS - rounds)));
        Quantities.within("--streams", streams, buses, 90_000);
        return new Capacity(
                new Capacity.Plan(ceps, streams, buses, Duration.ofNanos(Health.PERIOD_NANOS), steady, rounds),
                this::progress)::run;
    }
}
