package org.cep.authority.cli;

import java.time.Instant;
import java.util.List;
import org.cep.authority.history.AlarmRecord;
import org.cep.authority.history.HistoryQuery;
import org.cep.authority.history.Incident;
import org.cep.authority.store.Database;
import picocli.CommandLine.Command;

@Command(
        name = "alarms",
        description = "Show the alarms that stand, worst first, with each consequence under its cause."
                + " The exit status is 1 if the authority is not serving, since the list may then be out of date.")
final class AlarmsCommand extends AlarmListCommand {
    @Override
    public Integer call() {
        try (Database database = home().open()) {
            Instant now = Instant.now();
            HistoryQuery query = query(database);
            boolean serving = checkServing(database);
            List<AlarmRecord> standing =
                    database.history().alarms().latest(query.between(query.until(), query.until()), Integer.MAX_VALUE);
            List<Incident> incidents = Incident.fold(standing.reversed()).stream()
                    .sorted(Incident.WORST_FIRST)
                    .toList();
            print(
                    incidents.stream().flatMap(Incident::alarms).toList(),
                    now,
                    () -> incidents.isEmpty() ? "No alarm stands.\n" : AlarmText.standing(incidents, now));
            return serving ? 0 : 1;
        }
    }
}
