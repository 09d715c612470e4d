package org.cep.authority.server;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.cep.core.control.CloneGuard;
import org.cep.core.control.Message.Cloned;
import org.cep.core.control.Message.Subscribe;
import org.cep.core.wire.Endpoint;

/** Keeps one of two CEPs with the same identity subscribed. Otherwise each would move their binding to its own address in turn. */
final class Clones {
    private static final class Runs {
        final CloneGuard guard = new CloneGuard();
        Subscribe last;
        Endpoint other;
        boolean logged;

        Runs(Subscribe first) {
            last = first;
            other = first.control();
        }
    }

    private final Map<Long, Runs> byCepId = new HashMap<>();
    private final Consumer<String> log;

    Clones(Consumer<String> log) {
        this.log = log;
    }

    /** Throws a {@code Problem} if this request, whose signature is good, is from a clone that is kept out. */
    void admit(String name, Subscribe request, long nowNanos) {
        Runs runs = byCepId.computeIfAbsent(request.cepId(), _ -> new Runs(request));
        if (runs.guard.refuses(request.boot(), nowNanos)) {
            runs.other = request.control();
            throw CloneGuard.refusal(name);
        }
    }

    void disconnected(Subscribe request) {
        Optional.ofNullable(byCepId.get(request.cepId())).ifPresent(runs -> runs.guard.disconnected(request.boot()));
    }

    /** Takes in a heartbeat. Returns what its sender is to be told, if it has a clone. */
    Optional<Cloned> heard(String name, Subscribe request, long nowNanos) {
        Runs runs = byCepId.computeIfAbsent(request.cepId(), _ -> new Runs(request));
        if (runs.last.boot() != request.boot()) {
            runs.other = runs.last.control();
            runs.last = request;
        }

        runs.guard.heard(request.boot(), nowNanos);
        if (!runs.guard.isCloned(nowNanos)) {
            runs.logged = false;
            return Optional.empty();
        }
        if (!runs.logged) {
            runs.logged = true;
            log.accept("two CEPs run as " + name + ", as from a cloned SD card: the one at " + request.control()
                    + " is served, and the one at " + runs.other + " is refused");
        }
        return Optional.of(new Cloned(runs.other));
    }
}
