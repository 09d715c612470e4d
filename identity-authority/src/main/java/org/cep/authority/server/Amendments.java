package org.cep.authority.server;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.cep.authority.registry.BindingUpdate;
import org.cep.authority.registry.Registrar;
import org.cep.core.control.Message;
import org.cep.core.wire.Link;
import org.cep.core.wire.Problem;

/**
 * Changes that CEPs ask for in their own bindings, gathered until the next poll. A withdrawal or an upgrade has every
 * CEP ask at once, and a directory for each would hold up the heartbeats for minutes.
 */
final class Amendments {
    private record Asked(BindingUpdate restatement, Link link) {}

    private final Registrar registrar;
    private final Consumer<String> log;
    private final Map<String, List<Asked>> byBus = new LinkedHashMap<>();

    Amendments(Registrar registrar, Consumer<String> log) {
        this.registrar = registrar;
        this.log = log;
    }

    void add(String bus, BindingUpdate restatement, Link link) {
        byBus.computeIfAbsent(bus, _ -> new ArrayList<>()).add(new Asked(restatement, link));
    }

    /** A CEP whose request cannot be stored loses its connection, and asks again on the next. */
    void store() {
        Map<String, List<Asked>> taken = new LinkedHashMap<>(byBus);
        byBus.clear();
        taken.forEach((bus, requests) -> {
            try {
                registrar.restate(bus, requests.stream().map(Asked::restatement).toList());
                requests.stream()
                        .map(Asked::restatement)
                        .filter(BindingUpdate::rotates)
                        .forEach(asked -> log.accept(asked.asker().name() + " has the new "
                                + asked.identity().algorithm() + " key "
                                + asked.identity().fingerprint()));
            } catch (Problem problem) {
                log.accept("cannot update the bindings of bus " + bus + ": " + problem.getMessage());
                requests.forEach(
                        request -> request.link.send(Message.Refusal.of(problem).encode()));
            }
        });
    }
}
