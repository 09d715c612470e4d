package org.cep.bench.cli;

import java.io.IOException;
import java.time.Duration;
import java.util.Random;
import org.cep.bench.soak.Soak;
import org.cep.bench.soak.SoakReport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "soak",
        header = "Runs SV and GOOSE through three CEPs under random faults.",
        description = {
            "Keys change every 5 s while CEPs are restarted, upgraded and killed, the authority is killed, the"
                    + " control network is cut, files are"
                    + " reloaded, the directory changes and forged frames arrive. An ML-DSA algorithm signs the GOOSE"
                    + " of two boxes; the merging unit then keeps HMAC-SHA256.",
            "On the kernel path no loss is excused. Where Java carries the frames, those are excused that are lost"
                    + " between the end of a CEP's process and its being ready again.",
            "Exits 1 if a frame is lost, repeated, reordered or altered; if a CEP exceeds 192 MB resident; or if, in a run of 5 minutes or more, the"
                    + " CEP that is never killed gains over 8 MB or 5 descriptors from the second quarter to the last."
        })
final class SoakCommand extends LabCommand {
    @Option(
            names = "--duration",
            paramLabel = "TIME",
            converter = RunLength.class,
            description = "How long to run, from 1s to 7d. Default: 20m.")
    private Duration duration = Duration.ofMinutes(20);

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "Repeats the faults of an earlier run. Default: a new one.")
    private long seed = new Random().nextInt(1_000_000);

    @Mixin
    private ProtectionOptions options = new ProtectionOptions();

    @Mixin
    private JsonOption json = new JsonOption();

    @Override
    void checkOutside() throws IOException {
        json.check();
    }

    @Override
    boolean runInLab() throws IOException {
        Soak.Plan plan = new Soak.Plan(duration, seed, options.algorithm(), options.path());
        SoakReport report = new Soak(plan, this::progress).run();
        show(report.screen());
        json.write(report.json());
        return report.shortfalls().isEmpty();
    }
}
