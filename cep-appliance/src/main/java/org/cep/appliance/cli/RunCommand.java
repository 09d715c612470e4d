package org.cep.appliance.cli;

import java.io.IOException;
import org.cep.appliance.run.Appliance;
import picocli.CommandLine.Command;

@Command(name = "run", description = "Protect the device's traffic until stopped. SIGHUP reloads the file.")
final class RunCommand extends ConfigCommand {
    @Override
    public Integer call() throws IOException {
        return Appliance.run(file);
    }
}
