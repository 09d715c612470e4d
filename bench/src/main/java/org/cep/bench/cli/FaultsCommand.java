package org.cep.bench.cli;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.cep.bench.lab.DataPath;
import org.cep.bench.lab.Invocation;
import org.cep.bench.soak.FaultTimings;
import org.cep.bench.soak.Finding;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.wire.Problem;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "faults",
        header = "Times restarts and revocations, and loads a stream with forgeries and TCP.",
        description = {
            "It measures the time from a warm data path to keys with every peer; the time from starting a revocation to"
                    + " its effect; a 4,800 frames/s stream beside 50,000 forged frames/s; and GOOSE beside a saturating"
                    + " TCP transfer from the same device, also on a bus of 100 Mbit/s. Use a quiet machine.",
            "Exits 1 if a figure misses what is promised."
        })
final class FaultsCommand extends LabCommand {
    @Option(
            names = "--algorithm",
            paramLabel = "NAME",
            split = ",",
            defaultValue = "HMAC-SHA256,AES-256-GCM",
            converter = ProtectionOptions.Names.class,
            description = "The algorithms to try; not ML-DSA. Default: ${DEFAULT-VALUE}.")
    private List<FrameAlgorithm> algorithms = new ArrayList<>();

    @Option(
            names = {"--path", "--capture"},
            paramLabel = "PATH",
            split = ",",
            converter = ProtectionOptions.Paths.class,
            description = ProtectionOptions.Paths.HELP + " Default: all that the rights allow.")
    private List<DataPath> paths = DataPath.possible();

    @Option(
            names = "--trial",
            paramLabel = "NAME",
            split = ",",
            defaultValue = "restart,revocation,flood,tcp",
            description = "The trials to run. Default: ${DEFAULT-VALUE}.")
    private List<FaultTimings.Trial> trials = new ArrayList<>();

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            converter = RunLength.class,
            description = "How long the flood and each transfer last. Default: 20s.")
    private Duration duration = Duration.ofSeconds(20);

    @Mixin
    private JsonOption json = new JsonOption();

    @Override
    void checkOutside() throws IOException {
        for (FrameAlgorithm algorithm : algorithms) {
            if (algorithm.signature() != null) {
                throw new Problem(
                        algorithm + " signs each frame, which is too slow for these loads; name another algorithm");
            }
        }
        if (algorithms.isEmpty() || paths.isEmpty() || trials.isEmpty()) {
            throw new Problem("--algorithm, --path and --trial each need at least one name");
        }
        if (trials.contains(FaultTimings.Trial.TCP)
                && Invocation.of("sh", "-c", "command -v ethtool").attempt().exitCode() != 0) {
            throw new Problem("the TCP trial needs ethtool. As root, run: apt-get install ethtool");
        }
        json.check();
    }

    @Override
    boolean runInLab() throws IOException {
        List<Finding> findings = new ArrayList<>();
        for (FrameAlgorithm algorithm : algorithms) {
            for (DataPath path : paths) {
                findings.addAll(new FaultTimings(algorithm, path, duration, this::progress).run(Set.copyOf(trials)));
            }
        }
        show(Finding.screen(findings));
        json.write(Finding.json(findings));
        return findings.stream().allMatch(Finding::holds);
    }
}
