package org.cep.bench.cli;

import java.io.IOException;
import java.util.List;
import org.cep.bench.demo.Demo;
import org.cep.bench.demo.DemoReport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "demo",
        header = "Protects a simulated bay from a forged and a replayed trip.",
        description = {
            "A merging unit streams to a relay, which trips a breaker through an I/O box. The bay meets the same faults"
                    + " and attacks twice: without CEPs, and with one in front of each device. An ML-DSA algorithm signs"
                    + " the GOOSE only; the samples then keep HMAC-SHA256.",
            "As root, the CEPs' processes are then killed, and a last trip crosses on the kernel path.",
            "Exits 1 if a frame is lost, a real trip fails or a false one gets past a CEP."
        })
final class DemoCommand extends LabCommand {
    @Mixin
    private ProtectionOptions options = new ProtectionOptions();

    @ArgGroup(exclusive = false)
    private @Nullable LiveOptions live;

    @Override
    List<String> prepareOutside() throws IOException {
        return live == null ? List.of() : live.prepareOutside();
    }

    @Override
    boolean runInLab() throws IOException {
        if (live != null) {
            live.run(options, out());
            return true;
        }
        DemoReport report = new Demo(options.algorithm(), options.path(), this::progress).run();
        show(report.screen());
        return report.shortfalls().isEmpty();
    }
}
