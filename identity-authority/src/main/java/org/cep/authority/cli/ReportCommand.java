package org.cep.authority.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import org.cep.authority.history.HistoryQuery;
import org.cep.authority.report.AuditReport;
import org.cep.authority.store.AuthorityKeys;
import org.cep.authority.store.AuthorityState;
import org.cep.authority.store.Database;
import org.cep.core.directory.Identity;
import org.cep.host.net.CommandSocket;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "report",
        description =
                "Write one HTML page for an auditor: what is protected and what is not, keys, releases, and a period's changes and alarms.")
final class ReportCommand extends StateCommand {
    @Parameters(paramLabel = "FILE", description = "The file to make. It must not exist.")
    private Path file = Path.of("");

    @Mixin
    private final PeriodOptions period = new PeriodOptions();

    @Override
    public Integer call() throws IOException {
        Instant now = Instant.now();
        HistoryQuery query = period.narrow(HistoryQuery.ALL, this, now);
        AuthorityState home = home();
        boolean serving = CommandSocket.isListening(home.socket());
        try (Database database = home.open()) {
            Identity key = new AuthorityKeys(home, database).current().identity();
            String page = database.snapshot(() -> AuditReport.html(database, key, serving, query, now));
            Files.writeString(file, page, StandardOpenOption.CREATE_NEW);
        }
        out().println("Wrote " + file + ".");
        return 0;
    }
}
