package org.cep.authority.cli;

import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import org.cep.authority.store.Settings;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.directory.Signer;
import org.cep.core.wire.Endpoint;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "init", description = "Make a new authority: its key, its database and authority.yaml.")
final class InitCommand extends StateCommand {
    @Option(
            names = "--listen",
            required = true,
            paramLabel = "HOST:PORT",
            description = "An IP address at which CEPs reach it. Repeat for each bus.")
    private List<Endpoint> listen = new ArrayList<>();

    @Option(
            names = "--identity",
            paramLabel = "ALGORITHM",
            description = "Its signature algorithm: an ML-DSA or SLH-DSA set (default: ${DEFAULT-VALUE}).")
    private String identity = "ML-DSA-87";

    @Override
    public Integer call() {
        SignatureScheme scheme = IdentityOption.named(identity);
        Signer signer = Signer.generate(scheme, new SecureRandom());
        home().init(new Settings(listen), signer);
        out().println("Made an authority in " + home().folder().path() + " with the " + scheme.name() + " key "
                + signer.identity().fingerprint() + ".");
        return 0;
    }
}
