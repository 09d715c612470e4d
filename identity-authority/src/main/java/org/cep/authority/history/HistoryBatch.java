package org.cep.authority.history;

import java.util.List;

/** What is to be stored in one transaction. Alarms and CEPs replace what is there, and counts add to it. */
public record HistoryBatch(
        List<AlarmRecord> alarms, List<AttackSample> samples, List<DropCount> counts, List<CepRecord> ceps) {
    public boolean isEmpty() {
        return alarms.isEmpty() && samples.isEmpty() && counts.isEmpty() && ceps.isEmpty();
    }
}
