package org.cep.appliance.cli;

import org.cep.appliance.run.Appliance;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "rotate-key",
        description = "Have the running CEP replace its identity key, without enrolling again or losing a frame.")
final class RotateKeyCommand extends ConfigCommand {
    @Option(
            names = "--identity",
            paramLabel = "ALGORITHM",
            description = "One of the choices in protection.identity (default: the first that is allowed).")
    private String identity = "";

    @Override
    public Integer call() {
        return ask(Appliance.ROTATE_KEY + identity);
    }
}
