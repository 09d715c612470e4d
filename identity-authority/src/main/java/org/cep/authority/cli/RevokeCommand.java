package org.cep.authority.cli;

import java.security.SecureRandom;
import org.cep.authority.registry.Registrar;
import org.cep.authority.store.Database;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "revoke",
        description = "Revoke a CEP for good, or cancel its invitation. The others replace every key that it held.")
final class RevokeCommand extends StateCommand {
    @Parameters(paramLabel = "NAME", description = "The CEP's name.")
    private String name = "";

    @Override
    public Integer call() {
        try (Database database = home().open()) {
            new Registrar(database, new SecureRandom()).revoke(name).forEach(out()::println);
        }
        return 0;
    }
}
