package org.cep.authority.cli;

import org.cep.host.cli.Program;
import org.cep.host.linux.PrivateMemory;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The program's entry point. */
@Command(
        name = "cep-authority",
        description = "Says which CEP speaks for which device, and signs the directory of each bus.",
        footer = {
            "",
            "To begin:",
            "  cep-authority init --state DIR --listen 192.0.2.1:61850",
            "  cep-authority serve --state DIR",
            "  cep-authority invite relay-1 --device 00:1a:2b:3c:4d:5e --state DIR"
        },
        mixinStandardHelpOptions = true,
        versionProvider = Program.class,
        subcommands = {
            InitCommand.class,
            ServeCommand.class,
            InviteCommand.class,
            ListCommand.class,
            AssignCommand.class,
            RevokeCommand.class,
            ImportCommand.class,
            PolicyCommand.class,
            StreamsCommand.class,
            StageCommand.class,
            RulesCommand.class,
            PublicKeyCommand.class,
            AlarmsCommand.class,
            AcknowledgeCommand.class,
            HistoryCommand.class,
            SamplesCommand.class,
            ReportCommand.class,
            AuditCommand.class,
            PageCommand.class,
            LoginCommand.class,
            SnmpUserCommand.class,
            AlgorithmsCommand.class,
            RotateKeyCommand.class,
            IdentifyCommand.class,
            BackupCommand.class,
            RestoreCommand.class
        })
public final class CepAuthority {
    private CepAuthority() {}

    public static CommandLine commandLine() {
        return Program.of(new CepAuthority());
    }

    public static void main(String[] arguments) {
        PrivateMemory.protect();
        System.exit(commandLine().execute(arguments));
    }
}
