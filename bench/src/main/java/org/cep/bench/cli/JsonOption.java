package org.cep.bench.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a long run also leaves its results for programs. */
final class JsonOption {
    @Option(names = "--json", paramLabel = "FILE", description = "Also write the results to this file, as JSON.")
    private @Nullable Path file;

    /** Refuses before the run what would fail after it. */
    void check() throws IOException {
        if (file == null) {
            return;
        }
        String name = Text.printable(file.toString());
        Path folder = file.toAbsolutePath().getParent();
        if (folder == null || Files.isDirectory(file)) {
            throw new Problem(name + ": this is a folder; name a file");
        }
        if (!Files.isDirectory(folder)) {
            throw new Problem(name + ": its folder does not exist");
        }
        if (!Files.isWritable(Files.exists(file) ? file : folder)) {
            throw new Problem(name + ": permission denied");
        }
        if (Isolation.hides(folder.toRealPath())) {
            throw new Problem(name + ": the lab has a /run of its own; name a file somewhere else");
        }
    }

    void write(String json) throws IOException {
        if (file != null) {
            Files.writeString(file, json);
        }
    }
}
