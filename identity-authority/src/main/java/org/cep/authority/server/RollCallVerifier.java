package org.cep.authority.server;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.cep.authority.server.SessionState.Answer;
import org.cep.core.control.Message.RollCall;
import org.cep.core.crypto.Identification;
import org.cep.core.crypto.Verifier;
import org.cep.core.directory.Identity;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Link;
import org.jspecify.annotations.Nullable;

/** The authority's side of the roll calls on one connection. One runs at a time. */
final class RollCallVerifier {
    private static final long FIRST_NANOS = 2_000_000_000L;
    private static final long PERIOD_NANOS = 60_000_000_000L;
    private static final long PATIENCE_NANOS = 3_000_000_000L;

    private final ServerContext server;
    private final Link link;
    private final String name;
    private final List<Consumer<Answer>> askers = new ArrayList<>();
    private @Nullable Verifier verifier;
    private Answer answer = Answer.NOT_ASKED;
    private long dueNanos;

    RollCallVerifier(ServerContext server, Link link, String name, long nowNanos) {
        this.server = server;
        this.link = link;
        this.name = name;
        dueNanos = nowNanos + FIRST_NANOS;
    }

    Answer answer() {
        return answer;
    }

    /** Starts the periodic roll call, or gives up on one, if that is due. */
    void tick(Identity key, long nowNanos) {
        if (nowNanos - dueNanos < 0) {
            return;
        }
        if (verifier != null) {
            conclude(Answer.SILENT, nowNanos);
        } else {
            ask(key, _ -> {}, nowNanos);
        }
    }

    void ask(Identity key, Consumer<Answer> asker, long nowNanos) {
        Optional<Identification> scheme = server.algorithms().identification(key.algorithm());
        if (scheme.isEmpty()) {
            asker.accept(Answer.NOT_ASKED);
            return;
        }
        askers.add(asker);
        dueNanos = nowNanos + PATIENCE_NANOS;
        if (verifier == null) {
            verifier = scheme.get().verifier(key.publicKey().array(), server.random());
            link.send(new RollCall(1, Bytes.of(verifier.challenge())).encode());
        }
    }

    void received(RollCall call, long nowNanos) {
        if (verifier != null && call.pass() == 2) {
            link.send(new RollCall(3, Bytes.of(verifier.open(call.content().array()))).encode());
        } else if (verifier != null && call.pass() == 4) {
            conclude(verifier.accepts(call.content().array()) ? Answer.IDENTIFIED : Answer.WRONG, nowNanos);
            verifier = null;
        } else {
            throw call.unexpected();
        }
    }

    /** The connection has ended, so no answer will come. That is not held against the CEP. */
    void abandon() {
        askers.forEach(asker -> asker.accept(Answer.SILENT));
        askers.clear();
    }

    private void conclude(Answer outcome, long nowNanos) {
        if (outcome != answer && (outcome != Answer.IDENTIFIED || answer != Answer.NOT_ASKED)) {
            server.log().accept(name + " " + outcome.words());
        }
        answer = outcome;
        dueNanos = nowNanos + PERIOD_NANOS;
        askers.forEach(asker -> asker.accept(outcome));
        askers.clear();
    }
}
