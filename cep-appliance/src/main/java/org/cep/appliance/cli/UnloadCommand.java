package org.cep.appliance.cli;

import java.io.IOException;
import java.nio.file.Files;
import org.cep.appliance.config.Config;
import org.cep.appliance.config.ConfigFile;
import org.cep.appliance.kernel.Unloading;
import org.cep.appliance.state.CepState;
import picocli.CommandLine.Command;

@Command(
        name = "unload",
        description = "Stop the forwarding that goes on in the kernel after the process has ended, and erase its keys.")
final class UnloadCommand extends ConfigCommand {
    @Override
    public Integer call() throws IOException {
        Config config = ConfigFile.read(file);
        // With no folder there is no process to keep out, and nothing to lock.
        try (var _ =
                Files.isDirectory(config.state()) ? CepState.at(config.state()).lock() : null) {
            out().println(
                            Unloading.unload(config.state(), config.ports())
                                    ? "The kernel path is unloaded, and its keys are erased. No frame crosses."
                                    : "No kernel path was loaded.");
        }
        return 0;
    }
}
