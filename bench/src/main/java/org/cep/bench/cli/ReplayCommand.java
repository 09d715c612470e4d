package org.cep.bench.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import org.cep.bench.demo.Replay;
import org.cep.bench.demo.ReplayReport;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "replay",
        header = "Sends a capture through a pair of CEPs and compares the bytes.",
        description = {
            "The capture's hosts are put behind two CEPs, and each frame is sent from its own side, in order and as fast"
                    + " as they take it. Frames that cannot cross a bus are listed with the reason.",
            "Exits 1 unless every frame that was sent arrives unchanged, once and in order."
        })
final class ReplayCommand extends LabCommand {
    @Parameters(paramLabel = "FILE", description = "A pcap or pcapng file of Ethernet or Linux cooked frames.")
    private @Nullable Path file;

    @Mixin
    private ProtectionOptions options = new ProtectionOptions();

    @Override
    void checkOutside() throws IOException {
        Path given = requireNonNull(file);
        String name = Text.printable(given.toString());
        if (Files.readAttributes(given, BasicFileAttributes.class).isOther()) {
            throw new Problem(name + ": a pipe or device cannot be read twice; save the capture to a file first");
        }
        if (Isolation.hides(given.toRealPath())) {
            throw new Problem(name + ": the lab has a /run of its own; copy the capture somewhere else");
        }
    }

    @Override
    boolean runInLab() throws IOException {
        ReplayReport report = Replay.of(requireNonNull(file)).run(options.algorithm(), options.path(), this::progress);
        show(report.screen());
        return report.intact();
    }
}
