package org.cep.authority.cli;

import java.util.ArrayList;
import java.util.List;
import org.cep.authority.audit.AuditEntry;
import org.cep.authority.audit.Head;
import org.cep.authority.audit.Verification;
import org.cep.authority.store.Database;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.cli.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "audit", description = "Show the log of every change at the authority, or check its hash chain.")
final class AuditCommand extends StateCommand {
    @Option(names = "--verify", description = "Check the chain, and that it ends with the stored directories.")
    private boolean verify;

    @Option(
            names = "--head",
            paramLabel = "NUMBER:HASH",
            description = "Verify, and demand that the log passes through this head, noted earlier. May be repeated.")
    private List<String> heads = new ArrayList<>();

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    public Integer call() {
        List<Head> expected = expected();
        try (Database database = home().open()) {
            if (verify || !expected.isEmpty()) {
                verify(database, expected);
            } else if (json) {
                List<Object> entries = new ArrayList<>();
                Head head = database.snapshot(() -> {
                    database.audit().forEach(entry -> entries.add(entry.json()));
                    return database.audit().head();
                });
                out().println(Json.write(Json.object("version", 1, "head", head, "entries", entries)));
            } else {
                database.audit().forEach(this::print);
                out().println("Head: " + Text.printable(database.audit().head().toString()));
            }
        }
        return 0;
    }

    private List<Head> expected() {
        try {
            return heads.stream().map(Head::parse).toList();
        } catch (Problem e) {
            throw misuse(String.valueOf(e.getMessage()));
        }
    }

    private void verify(Database database, List<Head> expected) {
        Head head = database.snapshot(() -> {
            Verification verification = new Verification(expected);
            database.audit().forEach(verification);
            return verification.finish(database.directories());
        });
        if (json) {
            out().println(Json.write(Json.object("version", 1, "head", head, "verified", true)));
            return;
        }
        out().println("The chain is whole, and ends with the stored directories.");
        out().println(
                        expected.isEmpty()
                                ? "Whoever can write the database can also rewrite the chain. To catch that, keep the head"
                                        + " on another machine and give it with --head."
                                : "It passes through every expected head, so nothing up to entry "
                                        + expected.stream()
                                                .mapToLong(Head::number)
                                                .max()
                                                .orElseThrow() + " has changed.");
        out().println("Head: " + head);
    }

    private void print(AuditEntry entry) {
        out().println(Text.printable(entry.head().number() + "  " + entry.time() + "  "
                + entry.change().summary()));
        out().println("    by " + Text.printable(entry.actor()));
        entry.change().details().forEach(line -> out().println("    " + Text.printable(line)));
    }
}
