package org.cep.appliance.cli;

import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.cep.appliance.config.ConfigFile;
import org.cep.appliance.status.AdminSocket;
import org.cep.appliance.status.Reply;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** A subcommand that works on the CEP that a configuration file describes. */
abstract class ConfigCommand implements Callable<Integer> {
    @Option(names = "--config", required = true, paramLabel = "FILE", description = "The CEP's YAML file.")
    Path file = Path.of("");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @CommandLine.Spec
    private CommandLine.Model.@Nullable CommandSpec spec;

    PrintWriter out() {
        return requireNonNull(spec).commandLine().getOut();
    }

    PrintWriter err() {
        return requireNonNull(spec).commandLine().getErr();
    }

    /** Puts a request to the running CEP, prints its reply and returns its exit status. */
    int ask(String request) {
        Reply reply = AdminSocket.ask(ConfigFile.stateDirectory(file), request);
        out().append(reply.out()).flush();
        err().append(reply.err()).flush();
        return reply.status();
    }
}
