package org.cep.authority.cli;

import java.util.ArrayList;
import java.util.List;
import org.cep.authority.audit.Actor;
import org.cep.authority.history.AlarmRecord;
import org.cep.authority.history.Incident;
import org.cep.authority.store.AlarmTable;
import org.cep.authority.store.Database;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "acknowledge",
        description =
                "Note that somebody has seen an alarm and whatever follows from it. It stands until its cause is gone.")
final class AcknowledgeCommand extends StateCommand {
    @Parameters(paramLabel = "ID", description = "As cep-authority alarms or history shows it.")
    private List<Long> ids = new ArrayList<>();

    @Option(names = "--all", description = "Every alarm that stands.")
    private boolean all;

    @Option(
            names = "--note",
            paramLabel = "TEXT",
            description = "A remark to keep with it, such as a work order's number.")
    private String note = "";

    @Override
    public Integer call() {
        if (all != ids.isEmpty()) {
            throw misuse("give either the alarms' ids or --all");
        }
        try (Database database = home().open()) {
            AlarmTable alarms = database.history().alarms();
            List<AlarmRecord> fresh = database.atomically(() -> {
                List<Long> chosen = all
                        ? Incident.fold(alarms.standing()).stream()
                                .map(incident -> incident.cause().id())
                                .toList()
                        : ids;
                return chosen.stream()
                        .flatMap(id -> alarms.acknowledge(id, Actor.user(), note).stream())
                        .toList();
            });
            fresh.forEach(alarm -> out().println("Acknowledged " + alarm.id() + ": " + alarm.kind()
                    + (alarm.cep().isEmpty() ? "" : " at " + alarm.cep())));
            if (fresh.isEmpty()) {
                out().println("Nothing was left to acknowledge.");
            }
        }
        return 0;
    }
}
