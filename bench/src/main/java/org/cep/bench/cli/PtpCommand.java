package org.cep.bench.cli;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.cep.bench.ptp.PtpTrial;
import org.cep.bench.ptp.Readings;
import org.cep.host.cli.Durations;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "ptp",
        header = "Measures the delay, offset and jitter that a pair of CEPs adds to PTP.",
        description =
                "Runs ptp4l (layer 2, peer delay, software time stamps) across a plain bridge, the Java path with each"
                        + " capture and, as root, the kernel path. It never adjusts this machine's clock.")
final class PtpCommand extends LabCommand {
    @Option(
            names = "--duration",
            paramLabel = "TIME",
            description = "How long to measure each path (default: ${DEFAULT-VALUE}; at most 1h).")
    private String duration = "15s";

    @Option(names = "--path", paramLabel = "PATH", split = ",", description = "Only these: ${COMPLETION-CANDIDATES}.")
    private List<PtpTrial> paths = new ArrayList<>();

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    void checkOutside() {
        time();
        PtpTrial.requirePtp4l();
    }

    @Override
    boolean runInLab() {
        List<Readings> all = new ArrayList<>();
        for (PtpTrial trial : paths.isEmpty() ? PtpTrial.possible() : paths) {
            progress("Measuring " + trial);
            all.add(trial.run(time()));
        }
        show((json ? Readings.json(all) : Readings.table(all)).lines().toList());
        return true;
    }

    private Duration time() {
        return Durations.parse("--duration", duration, "1h");
    }
}
