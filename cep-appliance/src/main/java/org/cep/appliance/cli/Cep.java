package org.cep.appliance.cli;

import org.cep.host.cli.Program;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The program's entry point. */
@Command(
        name = "cep",
        description = "Seals the frames of an IEC 61850 device, and lets in only what a peer has sealed.",
        footer = {
            "",
            "To begin:",
            "  cep enroll TOKEN --config cep.yaml",
            "  cep check --config cep.yaml",
            "  cep run --config cep.yaml"
        },
        mixinStandardHelpOptions = true,
        versionProvider = Program.class,
        subcommands = {
            EnrollCommand.class,
            CheckCommand.class,
            RunCommand.class,
            StatusCommand.class,
            DoctorCommand.class,
            ReloadCommand.class,
            RotateKeyCommand.class,
            LearnCommand.class,
            ExplainCommand.class,
            EvidenceCommand.class,
            VerifyCommand.class,
            AlgorithmsCommand.class,
            AllowCommand.class
        })
public final class Cep {
    private Cep() {}

    public static CommandLine commandLine() {
        return Program.of(new Cep());
    }

    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }
}
