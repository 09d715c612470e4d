package org.cep.appliance.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.cep.appliance.config.ConfigFile;
import org.cep.appliance.evidence.EvidenceFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "evidence",
        description =
                "Write the signed key statements that this CEP has kept to one file, for cep verify. It holds no secret.")
final class EvidenceCommand extends ConfigCommand {
    @Parameters(paramLabel = "FILE", description = "The file to make. It must not exist.")
    private Path output = Path.of("");

    @Override
    public Integer call() throws IOException {
        int statements = EvidenceFile.export(ConfigFile.stateDirectory(file), output, this::warn);
        out().println("Wrote " + output + " with " + statements
                + (statements == 1 ? " key statement." : " key statements."));
        return 0;
    }
}
