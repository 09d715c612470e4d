package org.cep.appliance.cli;

import java.nio.file.Path;
import org.cep.appliance.config.ConfigFile;
import org.cep.appliance.status.AdminSocket;
import org.cep.host.cli.Subcommand;
import org.cep.host.net.Reply;
import picocli.CommandLine.Option;

/** A subcommand that works on the CEP that a configuration file describes. */
abstract class ConfigCommand extends Subcommand {
    @Option(names = "--config", required = true, paramLabel = "FILE", description = "The CEP's YAML file.")
    Path file = Path.of("");

    /** Puts a request to the running CEP, prints its reply and returns its exit status. */
    int ask(String request) {
        Reply reply = AdminSocket.ask(ConfigFile.stateDirectory(file), request);
        out().append(reply.out()).flush();
        err().append(reply.err()).flush();
        return reply.status();
    }
}
