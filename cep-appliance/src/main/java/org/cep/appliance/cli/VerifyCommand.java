package org.cep.appliance.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.cep.appliance.evidence.AttestedKeys;
import org.cep.appliance.evidence.Verification;
import org.cep.core.crypto.Algorithms;
import org.cep.core.directory.Identity;
import org.cep.host.cli.Subcommand;
import org.cep.host.file.AuthorityKeyFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verify",
        description = "Show who signed the frames of a capture. Needs no secret and no CEP.",
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:Some frames are signed, and all of those are valid or repeated.",
            "1:A file cannot be used.",
            Verification.FALSE_FRAMES + ":A signature is bad, or a source is not bound to its signer.",
            Verification.UNPROVEN + ":Nothing is false, but a frame could not be checked or none is signed."
        })
final class VerifyCommand extends Subcommand {
    @Parameters(paramLabel = "CAPTURE", description = "A pcap or pcapng file from the bus.")
    private Path capture = Path.of("");

    @Option(
            names = "--authority",
            required = true,
            paramLabel = "FILE",
            description = "The file from cep-authority public-key.")
    private Path authorityKey = Path.of("");

    @Option(
            names = "--evidence",
            required = true,
            paramLabel = "FILE",
            description = "A file from cep evidence, made at a sender or a receiver. Repeat for more.")
    private List<Path> evidence = new ArrayList<>();

    @Option(names = "--frames", description = "List each frame as well as each stream.")
    private boolean frames;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    public Integer call() throws IOException {
        Identity authority = AuthorityKeyFile.read(authorityKey);
        AttestedKeys attestedKeys = new AttestedKeys(authority, Algorithms.standard());
        for (Path file : evidence) {
            attestedKeys.read(file, this::warn);
        }
        return new Verification(authority, attestedKeys, json, frames).run(capture, out());
    }
}
