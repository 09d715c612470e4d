package org.cep.appliance.cli;

import java.io.Console;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.regex.Pattern;

/** The terminal that the output goes to. What matters most is at the top of a status, so that must not scroll away. */
record Terminal(int rows, int columns) {
    private static final String CLEAR = "\033[H\033[2J";
    private static final Terminal STANDARD = new Terminal(24, 80);

    /** Empty if the output is a file or a pipe. */
    static Optional<Terminal> find() throws InterruptedException {
        if (Optional.ofNullable(System.console()).filter(Console::isTerminal).isEmpty()) {
            return Optional.empty();
        }
        try {
            Process stty = new ProcessBuilder("stty", "size")
                    .redirectInput(ProcessBuilder.Redirect.INHERIT)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            String answer = new String(stty.getInputStream().readAllBytes(), StandardCharsets.US_ASCII);
            stty.waitFor();
            // A serial console has no size.
            var size = Pattern.compile("([1-9]\\d{0,4}) ([1-9]\\d{0,4})\\s*").matcher(answer);
            return Optional.of(
                    size.matches()
                            ? new Terminal(Integer.parseInt(size.group(1)), Integer.parseInt(size.group(2)))
                            : STANDARD);
        } catch (IOException noStty) {
            return Optional.of(STANDARD);
        }
    }

    /** Replaces what is shown by as much of the text as fits. */
    String page(String text) {
        StringBuilder page = new StringBuilder(CLEAR);
        int used = 0;
        for (String line : text.lines().toList()) {
            used += Math.max(1, Math.ceilDiv(line.length(), columns));
            if (used >= rows) {
                return page + "(more without --watch)";
            }
            page.append(line).append('\n');
        }
        return page.toString();
    }
}
