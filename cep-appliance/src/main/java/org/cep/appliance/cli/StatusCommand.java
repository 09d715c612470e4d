package org.cep.appliance.cli;

import org.cep.appliance.status.AdminSocket;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "status",
        description =
                "Show how the running CEP is doing. Exits 0 only when it is warm and keyed with every peer, both ways.")
final class StatusCommand extends ConfigCommand {
    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    public Integer call() {
        return ask(json ? AdminSocket.STATUS_JSON : AdminSocket.STATUS);
    }
}
