package org.cep.host.cli;

import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.cep.core.wire.Text;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** What every subcommand has: its help, and somewhere to write. */
public abstract class Subcommand implements Callable<Integer> {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @CommandLine.Spec
    private CommandLine.Model.@Nullable CommandSpec spec;

    public PrintWriter out() {
        return requireNonNull(spec).commandLine().getOut();
    }

    public PrintWriter err() {
        return requireNonNull(spec).commandLine().getErr();
    }

    public void warn(String text) {
        err().println("Warning: " + Text.printable(text) + ".");
    }

    public CommandLine.ParameterException misuse(String text) {
        return new CommandLine.ParameterException(requireNonNull(spec).commandLine(), text);
    }
}
