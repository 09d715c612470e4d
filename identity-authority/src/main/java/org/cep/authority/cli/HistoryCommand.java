package org.cep.authority.cli;

import java.time.Instant;
import java.util.List;
import org.cep.authority.history.AlarmRecord;
import org.cep.authority.history.DropCount;
import org.cep.authority.history.HistoryCsv;
import org.cep.authority.history.HistoryQuery;
import org.cep.authority.history.Incident;
import org.cep.authority.store.Database;
import org.cep.authority.store.History;
import org.cep.host.cli.Table;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "history",
        description = "Show what has happened, oldest first: the alarms, or the frames dropped in each hour.")
final class HistoryCommand extends AlarmListCommand {
    @Mixin
    private final PeriodOptions period = new PeriodOptions();

    @Option(names = "--drops", description = "Show dropped frames: as totals, or with --json and --csv for each hour.")
    private boolean drops;

    @Override
    public Integer call() {
        try (Database database = home().open()) {
            Instant now = Instant.now();
            HistoryQuery query = period.narrow(query(database), this, now);
            if (drops && !(query.kind().isEmpty() && query.text().isEmpty())) {
                throw misuse("--kind and --find choose alarms, and do not go with --drops");
            }
            checkServing(database);
            History history = database.history();
            if (drops) {
                print(
                        "drops",
                        () -> history.counts(query).stream()
                                .map(DropCount::json)
                                .toList(),
                        () -> HistoryCsv.counts(history.counts(query)),
                        () -> totals(history.totals(query)));
            } else {
                List<AlarmRecord> alarms =
                        history.alarms().latest(query, Integer.MAX_VALUE).reversed();
                print(
                        alarms,
                        now,
                        () -> alarms.isEmpty()
                                ? "No alarm stood in that time.\n"
                                : AlarmText.past(Incident.fold(alarms), now));
            }
        }
        return 0;
    }

    private static String totals(List<DropCount> totals) {
        Table refused = new Table("BUS", "CEP", "REASON", "DROPPED", "WOULD DROP");
        Table filtered = new Table("BUS", "CEP", "ROUTINE", "FILTERED", "WOULD FILTER");
        totals.forEach(total -> (DropCount.isRoutine(total.reason()) ? filtered : refused)
                .row(total.bus(), total.cep(), total.reason(), total.dropped(), total.spared()));
        return (refused.isEmpty() ? "No frame was refused in that time.\n" : refused.toString())
                + (filtered.isEmpty() ? "" : "\n" + filtered);
    }
}
