package org.cep.authority.cli;

import java.security.SecureRandom;
import org.cep.authority.registry.Registrar;
import org.cep.authority.store.AuthorityKeys;
import org.cep.authority.store.AuthorityState;
import org.cep.authority.store.Database;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.directory.Signer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "rotate-key",
        description = "Replace the authority's key. The old one vouches for the new, so no CEP enrols again.")
final class RotateKeyCommand extends StateCommand {
    @Option(
            names = "--identity",
            paramLabel = "ALGORITHM",
            description = "The new key's algorithm: an ML-DSA or SLH-DSA set (default: that of the old key).")
    private @Nullable String identity;

    @Override
    public Integer call() {
        AuthorityState home = home();
        try (Database database = home.open()) {
            AuthorityKeys keys = new AuthorityKeys(home, database);
            SignatureScheme scheme = IdentityOption.named(
                    identity == null ? keys.current().identity().algorithm() : identity);
            Signer next = Signer.generate(scheme, new SecureRandom());
            keys.rotateTo(next, new Registrar(database, new SecureRandom())::everyBus);
            out().println("The authority now signs with the " + scheme.name() + " key "
                    + next.identity().fingerprint() + ".");
        }
        warn("make a new backup now: the earlier ones hold a key that the CEPs no longer trust");
        return 0;
    }
}
