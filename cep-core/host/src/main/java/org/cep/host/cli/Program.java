package org.cep.host.cli;

import java.util.Objects;
import java.util.function.Function;
import org.cep.core.control.Token;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Runs a picocli command so that a mistake ends in one clear message: exit 2 for usage, 1 for anything else. */
public final class Program implements CommandLine.IVersionProvider {
    public static CommandLine of(Object command) {
        return new CommandLine(command)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(MacAddress.class, converter(MacAddress::parse))
                .registerConverter(Endpoint.class, converter(Endpoint::parseReachable))
                .setExecutionStrategy(Program::run)
                .setParameterExceptionHandler((e, _) -> misused(e))
                .setExecutionExceptionHandler((e, line, _) -> failed(e, line));
    }

    public static <T> CommandLine.ITypeConverter<T> converter(Function<String, T> parser) {
        return text -> {
            try {
                return parser.apply(text);
            } catch (Problem e) {
                throw new CommandLine.TypeConversionException(e.getMessage());
            }
        };
    }

    /** The writers flush by themselves only at println, and nothing does at exit. */
    private static int run(CommandLine.ParseResult parsed) {
        try {
            return new CommandLine.RunLast().execute(parsed);
        } finally {
            parsed.asCommandLineList().forEach(line -> line.getOut().flush());
        }
    }

    private static int misused(ParameterException e) {
        CommandLine line = e.getCommandLine();
        String name = line.getCommandSpec().qualifiedName();
        line.getErr().println(name + ": " + Token.redact(Text.printable(String.valueOf(e.getMessage()))));
        UnmatchedArgumentException.printSuggestions(e, line.getErr());
        line.getErr().println("See " + name + " --help");
        return 2;
    }

    private static int failed(Exception e, CommandLine line) {
        line.getErr().println(line.getCommandSpec().qualifiedName() + ": " + Failures.describe(e));
        return 1;
    }

    @Override
    public String[] getVersion() {
        return new String[] {
            Objects.requireNonNullElse(Program.class.getPackage().getImplementationVersion(), "unpackaged")
        };
    }
}
