package org.cep.authority.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.cep.core.directory.Identity;
import org.cep.host.file.AuthorityKeyFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "public-key",
        description = "Print the authority's public key and its fingerprint, for cep verify. It holds no secret.")
final class PublicKeyCommand extends StateCommand {
    @Option(names = "--output", paramLabel = "FILE", description = "Write it to this file, which must not exist.")
    private @Nullable Path output;

    @Override
    public Integer call() throws IOException {
        Identity identity = home().firstIdentity();
        String text = AuthorityKeyFile.encode(identity);
        if (output == null) {
            out().append(text).flush();
        } else {
            Files.writeString(output, text, StandardOpenOption.CREATE_NEW);
            out().println("Wrote " + output + ": the " + identity.algorithm() + " key " + identity.fingerprint() + ".");
        }
        return 0;
    }
}
