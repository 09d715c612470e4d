package org.cep.authority.cli;

import java.io.ByteArrayOutputStream;
import java.io.Console;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.cep.authority.store.Database;
import org.cep.authority.store.Logins;
import org.cep.core.crypto.PasswordHash;
import org.cep.core.directory.Names;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "login",
        description = "Set the password with which NAME sees the page over TLS. It is read from the terminal, or else"
                + " from the first line of standard input. With no NAME, list the logins.")
final class LoginCommand extends StateCommand {
    private static final int MIN_LENGTH = 12;
    private static final int MAX_LENGTH = 256;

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
                logins.set(Names.check(name), PasswordHash.of(vetted(password()), new SecureRandom()));
                out().println("Set the password for " + name + ".");
            }
        }
        return 0;
    }

    private static String password() throws IOException {
        Optional<Console> terminal = Optional.ofNullable(System.console()).filter(Console::isTerminal);
        return terminal.isPresent() ? typed(terminal.get()) : firstLine();
    }

    private static String typed(Console console) {
        char[] typed = console.readPassword("Password: ");
        if (typed == null || !Arrays.equals(typed, console.readPassword("Again: "))) {
            throw new Problem("the two passwords differ; nothing was changed");
        }
        return new String(typed);
    }

    private static String firstLine() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = System.in.read();
                next >= 0 && next != '\n' && line.size() < 8 * MAX_LENGTH;
                next = System.in.read()) {
            line.write(next);
        }
        return line.toString(StandardCharsets.UTF_8).replaceAll("^\\x{FEFF}|\r$", "");
    }

    private static String vetted(String password) {
        if (password.length() < MIN_LENGTH || password.length() > MAX_LENGTH) {
            throw new Problem("a password has from " + MIN_LENGTH + " to " + MAX_LENGTH + " characters");
        }
        if (password.contains("\uFFFD") || !Text.printable(password).equals(password)) {
            throw new Problem("the password is not printable UTF-8 text, so no browser could send it");
        }
        return password;
    }
}
