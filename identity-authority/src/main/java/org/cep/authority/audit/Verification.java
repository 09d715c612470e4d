package org.cep.authority.audit;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.cep.core.directory.Directory;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** Walks the log from its start, and throws a {@code Problem} at the first thing that is wrong. */
public final class Verification implements Consumer<AuditEntry> {
    private final List<Head> expected;
    private final Map<String, String> digests = new TreeMap<>();
    private Head head = Head.ORIGIN;

    /** {@code expected} are heads that were noted earlier, which the log must pass through. */
    public Verification(List<Head> expected) {
        this.expected = expected;
        passExpected();
    }

    @Override
    public void accept(AuditEntry entry) {
        Head due = AuditEntry.after(head, entry.time(), entry.actor(), entry.change())
                .head();
        if (entry.head().number() != due.number()) {
            throw new Problem("the audit log is broken: entry " + due.number() + " is missing");
        }
        if (!entry.head().equals(due)) {
            throw new Problem("the audit log is broken: entry " + due.number() + " does not match its hash");
        }
        head = due;
        passExpected();
        if (!entry.change().bus().isEmpty()) {
            digests.put(entry.change().bus(), entry.change().digest());
        }
    }

    /** Checks that the log ends where it should, and with these directories. Returns its head. */
    public Head finish(List<Directory> directories) {
        for (Head noted : expected) {
            if (noted.number() > head.number()) {
                throw new Problem("the audit log ends at entry " + head.number() + ", before the expected entry "
                        + noted.number() + ": it was cut short, or restored from a backup");
            }
        }
        Map<String, String> stored = new TreeMap<>();
        directories.forEach(
                directory -> stored.put(directory.bus(), directory.digest().toString()));
        for (String bus : Stream.concat(stored.keySet().stream(), digests.keySet().stream())
                .toList()) {
            if (!Objects.equals(stored.get(bus), digests.get(bus))) {
                throw new Problem("the directory of bus " + Text.quote(bus) + " is not the one that the audit log last"
                        + " recorded: it was changed behind the log, or the log was cut short");
            }
        }
        return head;
    }

    private void passExpected() {
        if (expected.stream().anyMatch(noted -> noted.number() == head.number() && !noted.equals(head))) {
            throw new Problem("entry " + head.number() + " does not have the expected hash: the audit log was rewritten"
                    + " at or before it, or restored from an earlier backup");
        }
    }
}
