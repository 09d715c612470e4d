package org.cep.authority.station;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import org.cep.authority.history.AlarmRecord;
import org.cep.authority.history.AttackSample;
import org.cep.authority.history.CepRecord;
import org.cep.authority.history.DropCount;
import org.cep.authority.history.HistoryBatch;

/** The samples, counts and reports that wait for the database. It stays small however long that takes. */
final class Unstored {
    private static final int MAX_SAMPLES = 1024;
    private static final int MAX_COUNTS = 100_000;

    private final List<AttackSample> samples = new ArrayList<>();
    private final SequencedMap<List<Object>, DropCount> counts = new LinkedHashMap<>();
    private final Map<List<String>, CepRecord> ceps = new HashMap<>();

    void add(AttackSample sample) {
        if (samples.size() < MAX_SAMPLES) {
            samples.add(sample);
        }
    }

    void add(DropCount count) {
        counts.merge(
                List.of(count.hour(), count.bus(), count.cep(), count.reason()),
                count,
                (one, other) -> new DropCount(
                        one.hour(),
                        one.bus(),
                        one.cep(),
                        one.reason(),
                        one.dropped() + other.dropped(),
                        one.spared() + other.spared()));
        if (counts.size() > MAX_COUNTS) {
            counts.pollFirstEntry();
        }
    }

    void add(CepRecord cep) {
        ceps.put(List.of(cep.bus(), cep.cep()), cep);
    }

    HistoryBatch take(List<AlarmRecord> alarms) {
        HistoryBatch batch = new HistoryBatch(
                alarms, List.copyOf(samples), List.copyOf(counts.values()), List.copyOf(ceps.values()));
        samples.clear();
        counts.clear();
        ceps.clear();
        return batch;
    }
}
