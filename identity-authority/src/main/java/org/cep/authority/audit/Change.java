package org.cep.authority.audit;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.cep.core.directory.Directory;
import org.cep.core.wire.Bytes;

/**
 * Something that happened at the authority. It holds no secret.
 *
 * @param kind a fixed word for programs, such as {@code directory}
 * @param details a line for each thing that changed
 * @param bus the bus whose directory was stored, or empty
 * @param digest that directory's digest in hexadecimal, or empty
 */
public record Change(String kind, String summary, List<String> details, String bus, String digest) {
    private static final int MAX_NAMED = 3;

    public static Change of(String kind, String summary, String... details) {
        return new Change(kind, summary, List.of(details), "", "");
    }

    /** Describes every entry that differs: {@code +} added, {@code -} removed, {@code ~} changed. */
    public static Change between(Directory before, Directory after, Bytes digest) {
        List<String> details = new ArrayList<>();
        List<String> headlines = new ArrayList<>();
        BiConsumer<String, String> note = (headline, particulars) -> {
            headlines.add(headline);
            details.add(particulars);
        };
        before.entries().forEach((key, value) -> {
            if (!after.entries().containsKey(key)) {
                Subject gone = Subject.of(key, value);
                note.accept("removed " + gone.title(), "- " + gone);
            }
        });
        after.entries().forEach((key, value) -> {
            Bytes old = before.entries().get(key);
            if (old == null) {
                Subject added = Subject.of(key, value);
                note.accept("added " + added.title(), "+ " + added);
            } else if (!old.equals(value)) {
                Subject changed = Subject.of(key, value);
                note.accept("changed " + changed.title(), "~ " + changed.since(Subject.of(key, old)));
            }
        });
        String what = headlines.isEmpty()
                ? "no entry changed"
                : headlines.size() <= MAX_NAMED ? String.join(", ", headlines) : headlines.size() + " entries changed";
        return new Change(
                "directory",
                "bus " + after.bus() + ", directory " + after.serial() + ": " + what,
                details,
                after.bus(),
                digest.toString());
    }
}
