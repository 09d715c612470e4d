package org.cep.authority.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.cep.authority.store.Backup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "backup", description = "Write the whole authority to one file. It holds the private key, so guard it.")
final class BackupCommand extends StateCommand {
    @Parameters(paramLabel = "FILE", description = "The file to make. It must not exist.")
    private Path file = Path.of("");

    @Override
    public Integer call() throws IOException {
        Backup.write(home(), file);
        out().println("Wrote " + file + ". It holds the authority's private key.");
        return 0;
    }
}
