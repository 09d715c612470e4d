package org.cep.authority.cli;

import java.io.ByteArrayOutputStream;
import java.io.Console;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Optional;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** Reads a new password: twice from the terminal, or else from the next line of standard input. */
final class Passwords {
    private static final int MIN_LENGTH = 12;
    private static final int MAX_LENGTH = 256;

    private Passwords() {}

    static String read(String prompt) throws IOException {
        Optional<Console> terminal = Optional.ofNullable(System.console()).filter(Console::isTerminal);
        return vetted(terminal.isPresent() ? typed(terminal.get(), prompt) : nextLine());
    }

    private static String typed(Console console, String prompt) {
        char[] typed = console.readPassword("%s: ", prompt);
        if (typed == null || !Arrays.equals(typed, console.readPassword("Again: "))) {
            throw new Problem("the two passwords differ; nothing was changed");
        }
        return new String(typed);
    }

    private static String nextLine() throws IOException {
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
            throw new Problem("the password is not printable UTF-8 text, so no other program could send it");
        }
        return password;
    }
}
