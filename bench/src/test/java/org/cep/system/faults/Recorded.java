package org.cep.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Predicate;
import org.cep.authority.history.AlarmRecord;
import org.cep.authority.history.HistoryQuery;
import org.cep.authority.store.AuthorityState;
import org.cep.authority.store.Database;
import org.cep.authority.store.History;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.Lab;

/** Reads the authority's history as its commands do, without the cost of a JVM for each question. */
public final class Recorded {
    private final Lab lab;
    private final long afterId;

    /** Sees only the alarms that are raised from now on. */
    public Recorded(Lab lab) {
        this.lab = lab;
        afterId = read(history -> history.alarms().lastId());
    }

    /** The newest first. */
    public List<AlarmRecord> alarms() {
        return read(history -> history.alarms().latest(HistoryQuery.ALL, 10_000)).stream()
                .filter(alarm -> alarm.id() > afterId)
                .toList();
    }

    public AlarmRecord await(Box box, String kind) {
        return await(box, kind, _ -> true);
    }

    public AlarmRecord await(Box box, String kind, Predicate<AlarmRecord> wanted) {
        return await(box.name(), kind, wanted);
    }

    /** {@code cep} is empty for the authority's own alarms. */
    public AlarmRecord await(String cep, String kind, Predicate<AlarmRecord> wanted) {
        AtomicReference<AlarmRecord> found = new AtomicReference<>();
        Await.within(Await.PATIENCE, () -> {
            alarms().stream()
                    .filter(alarm -> alarm.cep().equals(cep) && alarm.kind().equals(kind))
                    .filter(wanted)
                    .findFirst()
                    .ifPresent(found::set);
            Await.pause(Duration.ofMillis(found.get() == null ? 100 : 0));
            return found.get() != null;
        });
        assertThat(found.get())
                .as(() -> kind + " at " + cep + " among " + alarms())
                .isNotNull();
        return found.get();
    }

    public <T> T read(Function<History, T> reading) {
        try (Database database = AuthorityState.at(lab.authority().state()).open()) {
            return reading.apply(database.history());
        }
    }
}
