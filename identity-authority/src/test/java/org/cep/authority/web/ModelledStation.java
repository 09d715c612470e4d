package org.cep.authority.web;

import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.cep.authority.station.StationModel;
import org.cep.authority.station.StationSnapshot;
import org.cep.authority.store.Database;
import org.cep.authority.store.History;

/** Made-up buses behind the real model and history.  Its clock moves only when somebody looks. */
final class ModelledStation implements Supplier<StationSnapshot> {
    private static final long STEP_NANOS = 500_000_000L;

    private final History history;
    private final StationModel model;
    private final Substation[] buses;
    private long nowNanos;

    ModelledStation(Database database, Substation... buses) {
        this.buses = buses;
        history = database.history();
        model = new StationModel(history, Instant.now(), 0);
    }

    @Override
    public StationSnapshot get() {
        history.alarms().acknowledgedAfter(0).values().forEach(model::acknowledged);
        look();
        StationSnapshot taken = look();
        history.store(model.takeUnstored(true), new History.Mark(Instant.now(), false));
        return model.complete(taken);
    }

    private StationSnapshot look() {
        nowNanos += STEP_NANOS;
        StationSnapshot taken = Substation.survey(nowNanos, buses);
        model.look(taken, List.of(), Instant.now());
        return taken;
    }
}
