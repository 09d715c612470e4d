package org.cep.system;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The commands under the numbered headings of one section of the manual. */
public final class Procedure {
    private static final Pattern HEADING = Pattern.compile("(#+) (?:(\\d+)\\. )?(.*)");
    private static final Pattern COMMAND = Pattern.compile("(authority|cep)\\$ (.*)");

    public record Line(int step, boolean onAuthority, String command) {}

    private final List<Line> lines = new ArrayList<>();
    private final Set<Line> performed = new HashSet<>();

    /** @param page a path from the repository's root */
    public Procedure(String page, String title) {
        int depth = 0;
        int step = 0;
        for (String line : read(page)) {
            Matcher heading = HEADING.matcher(line);
            Matcher command = COMMAND.matcher(line);
            if (heading.matches() && heading.group(3).equals(title)) {
                depth = heading.group(1).length();
            } else if (heading.matches()) {
                depth = heading.group(1).length() > depth ? depth : 0;
                step = heading.group(2) == null ? 0 : Integer.parseInt(heading.group(2));
            } else if (depth > 0 && command.matches()) {
                lines.add(new Line(step, command.group(1).equals("authority"), command.group(2)));
            }
        }
    }

    /** Hands over each command of a step in turn. */
    public void perform(int step, Consumer<Line> run) {
        List<Line> due = lines.stream().filter(line -> line.step == step).toList();
        if (due.isEmpty()) {
            throw new AssertionError("the manual has no command in step " + step);
        }
        due.forEach(run);
        performed.addAll(due);
    }

    public List<String> neverPerformed() {
        return lines.stream()
                .filter(line -> !performed.contains(line))
                .map(Line::command)
                .toList();
    }

    private static List<String> read(String page) {
        try {
            return Files.readAllLines(Path.of(System.getProperty("cep.root", "."), page));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
