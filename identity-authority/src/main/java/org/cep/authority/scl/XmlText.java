package org.cep.authority.scl;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.cep.core.wire.Problem;

/** Decodes an XML file by what its bytes show, since editors save a file anew and leave its declaration as it was. */
final class XmlText {
    private static final int SNIFFED = 256;
    private static final Pattern DECLARED =
            Pattern.compile("\\s*<\\?xml[^>]*encoding\\s*=\\s*[\"']([A-Za-z0-9][\\w.:-]*)");

    private XmlText() {}

    /** The text from its first visible character on. Undecodable bytes become U+FFFD, which no name may hold. */
    static Reader decode(InputStream bytes) throws IOException {
        InputStream in = new BufferedInputStream(bytes);
        in.mark(SNIFFED);
        String start = new String(in.readNBytes(SNIFFED), StandardCharsets.ISO_8859_1);
        in.reset();
        Reader text = new BufferedReader(new InputStreamReader(in, charset(start)));
        int first;
        do {
            text.mark(1);
            first = text.read();
        } while (first == '\uFEFF');
        text.reset();
        return withoutDeclaration(text);
    }

    /** The parser refuses a declaration that blank lines precede. Without it, they stay, and so do the line numbers. */
    private static Reader withoutDeclaration(Reader text) throws IOException {
        char[] start = new char[SNIFFED];
        String head = new String(start, 0, Math.max(0, text.read(start)));
        char[] kept = Pattern.compile("^(\\s+)<\\?xml[^>]*>")
                .matcher(head)
                .replaceFirst("$1")
                .toCharArray();
        PushbackReader rest = new PushbackReader(text, SNIFFED);
        rest.unread(kept);
        return rest;
    }

    private static Charset charset(String start) {
        if (start.startsWith("PK\3\4") || start.startsWith("\37\213")) {
            throw new Problem("this is an archive; unpack it, and import the SCL file inside");
        }
        if (start.startsWith("\0\0")) {
            return StandardCharsets.UTF_32BE;
        }
        if (start.startsWith("\0\0", 2)) {
            return StandardCharsets.UTF_32LE;
        }
        if (start.startsWith("\376\377") || start.startsWith("\0")) {
            return StandardCharsets.UTF_16BE;
        }
        if (start.startsWith("\377\376") || start.startsWith("\0", 1)) {
            return StandardCharsets.UTF_16LE;
        }
        Matcher declared = DECLARED.matcher(start);
        String name = declared.lookingAt() ? declared.group(1).toUpperCase(Locale.ROOT) : "UTF-8";
        return name.matches("(UTF|UCS|UNICODE).*")
                ? StandardCharsets.UTF_8
                : Charset.forName(name, StandardCharsets.UTF_8);
    }
}
