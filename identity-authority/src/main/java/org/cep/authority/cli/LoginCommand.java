package org.cep.authority.cli;

import java.io.IOException;
import java.security.SecureRandom;
import java.util.List;
import org.cep.authority.store.Database;
import org.cep.authority.store.Logins;
import org.cep.core.crypto.PasswordHash;
import org.cep.core.directory.Names;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "login",
        description = "Set the password with which NAME sees the page over TLS. It is read from the terminal, or else"
                + " from the first line of standard input. With no NAME, list the logins.")
final class LoginCommand extends StateCommand {

    @Parameters(arity = "0..1", paramLabel = "NAME", description = "Who logs in.")
    private @Nullable String name;

    @Option(names = "--remove", description = "Remove this login.")
    private boolean remove;

    @Override
    public Integer call() throws IOException {
        if (name == null && remove) {
            throw misuse("--remove needs the NAME of a login");
        }
        try (Database database = home().open()) {
            Logins logins = new Logins(database);
            if (name == null) {
                List<String> names = logins.names();
                out().println(names.isEmpty() ? "There is no login yet." : String.join("\n", names));
            } else if (remove) {
                logins.remove(name);
                out().println("Removed the login for " + name + ".");
            } else {
                logins.set(Names.check(name), PasswordHash.of(Passwords.read("Password"), new SecureRandom()));
                out().println("Set the password for " + name + ".");
            }
        }
        return 0;
    }
}
