package org.cep.host.yaml;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.cep.core.wire.BigEndian;

/** Undoes what editors do to a text file, keeping its line numbers. */
final class SourceText {
    /** Stands where the bytes were not text. That is harmless in a comment, so only values are checked for it. */
    static final char UNDECODED = '\uFFFD';

    private static final int MAX_LINE = 65_536;

    private SourceText() {}

    static String decode(byte[] bytes, String file, int maxBytes) {
        return clean(lines(bytes, file, maxBytes), file);
    }

    /** The text with every line emptied that does not belong to this top-level key. */
    static String section(byte[] bytes, String key, String file) {
        Pattern start = Pattern.compile("['\"]?" + Pattern.quote(key) + "['\"]?\\h*:", Pattern.CASE_INSENSITIVE);
        List<String> kept = new ArrayList<>();
        boolean inside = false;
        for (String line : lines(bytes, file, Yaml.MAX_BYTES)) {
            if (!line.isEmpty() && !Character.isWhitespace(line.charAt(0)) && !line.startsWith("#")) {
                inside = start.matcher(line).lookingAt();
            }
            kept.add(inside ? line : "");
        }
        return clean(kept, file);
    }

    private static List<String> lines(byte[] bytes, String file, int maxBytes) {
        if (bytes.length > maxBytes) {
            throw new Place(file, 1).problem("the file is larger than the limit of " + (maxBytes >> 20) + " MiB");
        }
        // Joined files have byte-order marks in the middle, and DOS ended a file with Ctrl-Z.
        String text = new String(bytes, charset(bytes)).replace("\uFEFF", "");
        return (text.endsWith("\032") ? text.substring(0, text.length() - 1) : text)
                .lines()
                .toList();
    }

    /** Without a byte-order mark, the zeros around the first character tell (YAML 1.2, section 5.2). */
    private static Charset charset(byte[] bytes) {
        int start = bytes.length < 4 ? 0x20202020 : BigEndian.i32(bytes, 0);
        if (start >>> 16 == 0) {
            return StandardCharsets.UTF_32BE;
        }
        if (start == 0xFFFE0000 || start << 8 == 0) {
            return StandardCharsets.UTF_32LE;
        }
        if (start >>> 16 == 0xFEFF || start >>> 24 == 0) {
            return StandardCharsets.UTF_16BE;
        }
        return start >>> 16 == 0xFFFE || (bytes.length > 1 && bytes[1] == 0)
                ? StandardCharsets.UTF_16LE
                : StandardCharsets.UTF_8;
    }

    private static String clean(List<String> lines, String file) {
        StringBuilder text = new StringBuilder();
        for (int number = 1; number <= lines.size(); number++) {
            text.append(clean(lines.get(number - 1), new Place(file, number))).append('\n');
        }
        return text.toString();
    }

    private static String clean(String line, Place place) {
        if (line.length() > MAX_LINE) {
            throw place.problem("the line is longer than the limit of " + MAX_LINE + " characters");
        }
        char[] characters = line.toCharArray();
        for (int i = 0; i < characters.length; i++) {
            char c = characters[i];
            if (c == '\t' || Character.getType(c) == Character.SPACE_SEPARATOR) {
                characters[i] = ' ';
            } else if (Character.isISOControl(c) || c == '\u2028' || c == '\u2029' || c > UNDECODED) {
                // YAML ends a line at some of these, which would turn the rest of a comment into a setting.
                throw place.problem("U+%04X is a control character; is this a text file?".formatted((int) c));
            }
        }
        String spaced = new String(characters);
        String content = spaced.stripLeading();
        int tab = line.indexOf('\t');
        if (tab >= 0 && tab < spaced.length() - content.length() && !content.isEmpty() && !content.startsWith("#")) {
            throw place.problem("the line is indented with a tab, whose width YAML cannot know; use spaces");
        }
        return spaced;
    }
}
