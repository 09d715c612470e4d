package org.cep.bench.cli;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.cep.bench.speed.Findings;
import org.cep.bench.speed.IdentificationCosts;
import picocli.CommandLine.Command;

@Command(
        name = "identify",
        header = "Measures the roll call's four passes, beside ML-KEM and ML-DSA used for identification.",
        description =
                "Each row is warmed for 1s and measured for 1s. All of it takes about 20 seconds. It needs no lab.")
final class IdentifyCommand extends StopwatchCommand {
    IdentifyCommand() {
        super(Duration.ofSeconds(1));
    }

    @Override
    Callable<Findings> prepare() {
        return new IdentificationCosts(stopwatch(), this::progress)::run;
    }
}
