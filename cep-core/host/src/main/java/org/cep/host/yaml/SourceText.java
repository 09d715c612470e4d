package org.cep.host.yaml;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Reader;
import java.nio.CharBuffer;
import java.util.Iterator;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Hands a file to the parser one checked line at a time, so that a wrong line matters only once the parser needs it.
 * Tabs and no-break spaces between words become plain spaces.
 */
final class SourceText extends Reader {
    /** No character. It ends the text where the bytes stop being text. */
    private static final char UNDECODED = '\uFFFF';

    private static final int MAX_LINE = 65_536;

    private final String file;
    private final Iterator<String> lines;
    private CharBuffer line = CharBuffer.allocate(0);
    private int number;

    SourceText(byte[] bytes, String file) {
        this.file = file;
        // Joined files have byte-order marks in the middle, and DOS ended a file with Ctrl-Z.
        lines = decode(bytes).replaceAll("\uFEFF|\032\\z", "").lines().iterator();
    }

    @Override
    public int read(char[] into, int offset, int length) {
        if (!line.hasRemaining()) {
            if (!lines.hasNext()) {
                return -1;
            }
            line = CharBuffer.wrap(clean(lines.next(), new Place(file, ++number)) + '\n');
        }
        int count = Math.min(length, line.remaining());
        line.get(into, offset, count);
        return count;
    }

    @Override
    public void close() {}

    private static String decode(byte[] bytes) {
        char[] text = new char[bytes.length + 1];
        int length = 0;
        try (Reader in = new UnicodeReader(new ByteArrayInputStream(bytes))) {
            for (int count = 0; count >= 0; count = in.read(text, length, text.length - length)) {
                length += count;
            }
            return new String(text, 0, length);
        } catch (IOException undecodable) {
            // The exception has no position, but the array is filled up to it.
            String start = new String(text);
            return start.substring(0, start.indexOf(0)) + UNDECODED;
        }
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
            } else if (c == 0 || c > '\uFFFD') {
                throw place.problem("this is not UTF-8 text; save the file as UTF-8");
            } else if (Character.isISOControl(c) || c == '\u2028' || c == '\u2029') {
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
