package org.cep.appliance.evidence;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.cep.host.file.StateDirectory;

/**
 * One statement of the store, as its file's name describes it.
 *
 * @param number its place in the order of arrival, since a CEP has no clock to trust
 * @param directory the start of its directory's digest
 * @param hash the start of its own
 */
record Entry(long number, long owner, long directory, long hash) {
    private static final Pattern NAME =
            Pattern.compile("statement-(\\d{12})-(\\p{XDigit}{16})-(\\p{XDigit}{16})-(\\p{XDigit}{16})");

    /** The statements in a folder, oldest first. */
    static List<Entry> in(StateDirectory folder) throws IOException {
        try (Stream<Path> files = Files.list(folder.path())) {
            return files.map(file -> NAME.matcher(file.getFileName().toString()))
                    .filter(Matcher::matches)
                    .map(name -> new Entry(
                            Long.parseLong(name.group(1)),
                            HexFormat.fromHexDigitsToLong(name.group(2)),
                            HexFormat.fromHexDigitsToLong(name.group(3)),
                            HexFormat.fromHexDigitsToLong(name.group(4))))
                    .sorted(Comparator.comparingLong(Entry::number))
                    .toList();
        }
    }

    String file() {
        return String.format(Locale.ROOT, "statement-%012d-%016x-%016x-%016x", number, owner, directory, hash);
    }

    String directoryFile() {
        return "directory-" + HexFormat.of().toHexDigits(directory);
    }
}
