package org.cep.core.directory;

import java.nio.charset.StandardCharsets;
import org.cep.core.crypto.Hashes;
import org.cep.core.wire.Bytes;

/** A bus's central rules, as the YAML that the operator wrote. Only the programs read it, so none spoils a directory. */
public record RulesText(Bytes utf8) {
    public static final RulesText NONE = new RulesText(Bytes.EMPTY);

    /** Every CEP of the bus fetches the whole text at each change. */
    public static final int MAX_BYTES = 256 << 10;

    private static final int VERSION_DIGITS = 8;

    public static RulesText of(String text) {
        return text.isBlank() ? NONE : new RulesText(Bytes.of(text.getBytes(StandardCharsets.UTF_8)));
    }

    public boolean isEmpty() {
        return utf8.length() == 0;
    }

    public String text() {
        return new String(utf8.array(), StandardCharsets.UTF_8);
    }

    /** What people call this text: the start of its SHA-256, or {@code none}. */
    public String version() {
        return isEmpty()
                ? "none"
                : Bytes.of(Hashes.sha256(utf8.array())).toString().substring(0, VERSION_DIGITS);
    }
}
