package org.cep.authority.server;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.cep.authority.registry.BindingUpdate;
import org.cep.authority.registry.Registrar;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.wire.Problem;
import org.cep.core.wire.RateLimit;

/**
 * Changes that CEPs ask for in their own bindings. Each costs a directory that every CEP fetches, so they are limited for
 * each CEP, however often it connects. A withdrawal or an upgrade has every CEP ask at once, so those are gathered until
 * the next poll.
 */
final class Amendments {
    private static final int PER_SECOND = 1;
    private static final int BURST = 10;

    private record Asked(BindingUpdate update, Consumer<Problem> failed) {}

    private final DatabaseQueue queue;
    private final Registrar registrar;
    private final Consumer<String> log;
    private final Map<Long, RateLimit> limits = new HashMap<>();
    private final Map<String, List<Asked>> byBus = new LinkedHashMap<>();

    Amendments(DatabaseQueue queue, Registrar registrar, Consumer<String> log) {
        this.queue = queue;
        this.registrar = registrar;
        this.log = log;
    }

    /** Throws a {@code Problem} if this CEP has asked for too many changes. */
    void count(long cepId, long nowNanos) {
        if (!limits.computeIfAbsent(cepId, _ -> new RateLimit(PER_SECOND, BURST, nowNanos))
                .admits(nowNanos)) {
            throw new Problem("more than one change of its binding a second");
        }
    }

    void add(String bus, BindingUpdate update, Consumer<Problem> failed) {
        byBus.computeIfAbsent(bus, _ -> new ArrayList<>()).add(new Asked(update, failed));
    }

    /** Throws a {@code Problem} at once if the published directory shows that the address is taken. */
    void move(Directory published, Binding moved, Consumer<Problem> failed) {
        Registrar.checkControlAddress(published, moved);
        queue.submit(
                () -> registrar.move(published.bus(), moved.cepId(), moved.control()),
                _ -> log.accept(moved.name() + " moved to " + moved.control()),
                failed);
    }

    /** A CEP whose request cannot be stored loses its connection, and asks again on the next. */
    void store() {
        Map<String, List<Asked>> taken = new LinkedHashMap<>(byBus);
        byBus.clear();
        taken.forEach((bus, requests) -> {
            List<BindingUpdate> updates = requests.stream().map(Asked::update).toList();
            queue.submit(
                    () -> registrar.restate(bus, updates),
                    _ -> updates.stream()
                            .filter(BindingUpdate::rotates)
                            .forEach(asked -> log.accept(asked.asker().name() + " has the new "
                                    + asked.identity().algorithm() + " key "
                                    + asked.identity().fingerprint())),
                    problem -> {
                        log.accept("cannot update the bindings of bus " + bus + ": " + problem.getMessage());
                        requests.forEach(request -> request.failed.accept(problem));
                    });
        });
    }
}
