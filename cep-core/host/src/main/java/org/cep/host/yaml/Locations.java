package org.cep.host.yaml;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.cep.core.wire.Text;

/** Reads the paths in a configuration file. */
public final class Locations {
    private Locations() {}

    /** An absolute path. A relative one starts at the folder of {@code configFile}. */
    public static Path read(Node node, Path configFile, String example) {
        String text = node.text();
        if (text.startsWith("~") || text.contains("$")) {
            throw node.problem("'~' and '$' are not expanded in " + Text.quote(text) + "; write the path out");
        }
        if (text.contains("\\") || !Text.printable(text).equals(text)) {
            throw node.problem(Text.quote(text) + " is not a path such as " + example);
        }
        try {
            return configFile.toAbsolutePath().resolveSibling(text).normalize();
        } catch (InvalidPathException e) {
            throw node.problem(Text.quote(text) + " cannot be a path in this system's locale; keep it to ASCII");
        }
    }
}
