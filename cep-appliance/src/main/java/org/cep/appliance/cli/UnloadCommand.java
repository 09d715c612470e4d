package org.cep.appliance.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.cep.appliance.config.ConfigFile;
import org.cep.appliance.kernel.Unloading;
import org.cep.appliance.port.PortSettings;
import org.cep.appliance.state.CepState;
import org.cep.core.wire.Problem;
import picocli.CommandLine.Command;

@Command(
        name = "unload",
        description = "Stop the forwarding that goes on in the kernel after the process has ended, and erase its keys.")
final class UnloadCommand extends ConfigCommand {
    @Override
    public Integer call() throws IOException {
        Path state = ConfigFile.stateDirectory(file);
        // With no folder there is no process to keep out, and nothing to lock.
        try (var _ = Files.isDirectory(state) ? CepState.at(state).lock() : null) {
            out().println(
                            unload(state)
                                    ? "The kernel path is unloaded, and its keys are erased. No frame crosses."
                                    : "No kernel path was loaded.");
        }
        return 0;
    }

    /** A mistake in the file is a likely reason why there is no process, so it must not keep the program loaded. */
    private boolean unload(Path state) {
        PortSettings ports;
        try {
            ports = ConfigFile.read(file).ports();
        } catch (Problem mistake) {
            if (Unloading.unload(state)) {
                return true;
            }
            throw mistake;
        }
        return Unloading.unload(state, ports);
    }
}
