package org.cep.appliance.cli;

import org.cep.appliance.status.AdminSocket;
import picocli.CommandLine.Command;

@Command(
        name = "reload",
        description =
                "Have the running CEP apply the rules and algorithms that are now in its file. A bad file changes nothing.")
final class ReloadCommand extends ConfigCommand {
    @Override
    public Integer call() {
        return ask(AdminSocket.RELOAD);
    }
}
