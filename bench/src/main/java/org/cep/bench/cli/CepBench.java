package org.cep.bench.cli;

import org.cep.host.cli.Program;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The entry point of cep-bench. */
@Command(
        name = "cep-bench",
        description = "Tries real CEPs on a simulated bus, in network namespaces that no frame leaves.",
        mixinStandardHelpOptions = true,
        versionProvider = Program.class,
        scope = CommandLine.ScopeType.INHERIT,
        subcommands = {
            DemoCommand.class,
            ReplayCommand.class,
            PtpCommand.class,
            SoakCommand.class,
            FaultsCommand.class,
            RttCommand.class,
            MirrorCommand.class,
            StreamCommand.class,
            TransitCommand.class,
            FloodCommand.class,
            SaturateCommand.class,
            MicroCommand.class,
            StartCommand.class,
            PausesCommand.class,
            KemCommand.class,
            HpkeCommand.class,
            IdentifyCommand.class,
            FanoutCommand.class,
            CrowdCommand.class,
            AuthorityCommand.class
        })
public final class CepBench {
    CepBench() {}

    public static void main(String[] arguments) {
        System.exit(Program.of(new CepBench()).execute(arguments));
    }
}
