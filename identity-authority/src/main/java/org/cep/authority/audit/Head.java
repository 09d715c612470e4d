package org.cep.authority.audit;

import java.util.Locale;
import java.util.regex.Pattern;
import org.cep.core.crypto.Hashes;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** The end of the log at some moment. Its hash covers every entry up to there. */
public record Head(long number, String hash) {
    public static final Head ORIGIN = new Head(0, "0".repeat(2 * Hashes.LENGTH));
    private static final Pattern FORM = Pattern.compile("(\\d{1,18}):(\\p{XDigit}{64})");

    /** Reads what {@link #toString} writes. */
    public static Head parse(String text) {
        var parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            throw new Problem(
                    Text.quote(text) + " is not a head: give an entry's number, a colon and 64 hexadecimal digits");
        }
        return new Head(Long.parseLong(parts.group(1)), parts.group(2).toLowerCase(Locale.ROOT));
    }

    @Override
    public String toString() {
        return number + ":" + hash;
    }
}
