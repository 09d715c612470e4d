package org.cep.appliance.cli;

import org.cep.host.cli.Program;
import org.cep.host.linux.PrivateMemory;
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
            UnloadCommand.class,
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
        // A health check runs this one often, and it reads no key.
        if (arguments.length > 0 && !arguments[0].equals("status")) {
            PrivateMemory.protect();
        }
        System.exit(commandLine().execute(arguments));
    }
}
