package org.cep.core.directory;

import java.util.Arrays;
import java.util.Locale;
import org.cep.core.wire.WireReader;

/** How far protection has been switched on, for a CEP or for a stream. Where both have a say, the earlier stage holds. */
public enum Stage {
    /** Send and admit plain frames, and report what enforcing would drop. */
    MONITOR,
    /** Seal in a way that a device with no CEP still reads, and admit plain frames from those who do not seal yet. */
    PERMISSIVE,
    ENFORCE;

    public Stage earlier(Stage other) {
        return compareTo(other) <= 0 ? this : other;
    }

    static Stage read(WireReader in) {
        return named(in.text(), in);
    }

    static Stage named(String label, WireReader in) {
        return Arrays.stream(values())
                .filter(stage -> stage.toString().equals(label))
                .findFirst()
                .orElseThrow(() -> in.malformed("has an unknown stage"));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
