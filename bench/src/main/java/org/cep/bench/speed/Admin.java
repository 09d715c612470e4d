package org.cep.bench.speed;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.time.Duration;
import java.util.function.Predicate;
import org.cep.appliance.status.AdminSocket;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.BoxSettings;
import org.cep.bench.lab.Status;
import org.cep.core.wire.Problem;
import org.cep.host.net.Reply;

/** Asks a running CEP what the cep command would, without starting a JVM next to a measurement. */
record Admin(Box box) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Duration POLL = Duration.ofMillis(15);

    /** A status costs the CEP more with each peer, and asking must not become the work that is measured. */
    private static final Duration POLL_PER_PEER = Duration.ofNanos(500_000);

    /** The shortest lifetime that a configuration can give a key. */
    static final Duration SHORTEST_KEY_LIFE = Duration.ofSeconds(1);

    Status status() {
        try {
            return new Status(JSON.readTree(
                    AdminSocket.ask(box.state(), AdminSocket.STATUS_JSON).out()));
        } catch (JsonProcessingException e) {
            throw new Problem("the status of the CEP " + box.name() + " is not JSON", e);
        }
    }

    /** A CEP that is still starting has no status, which does not end the wait. */
    void await(String action, Predicate<Status> done) {
        box.daemon().await(action, () -> {
            try {
                Status status = status();
                if (done.test(status)) {
                    return true;
                }
                Await.pause(
                        POLL_PER_PEER.multipliedBy(status.json().path("peers").size()));
            } catch (Problem notListening) {
                box.daemon().requireAlive();
            }
            Await.pause(POLL);
            return false;
        });
    }

    /** Reloads with each of these settings in turn, and waits until the group key and every pair's key are replaced. */
    void replaceKeys(BoxSettings... steps) {
        Status before = status();
        long due = before.rekeys() + 1 + before.json().path("peers").size();
        for (BoxSettings step : steps) {
            box.configure(step);
            Reply reply = AdminSocket.ask(box.state(), AdminSocket.RELOAD);
            if (reply.status() != 0) {
                throw new Problem("the CEP " + box.name() + " refused to reload: "
                        + reply.err().strip());
            }
        }
        await("replace its keys", status -> status.rekeys() >= due);
    }

    /** Makes the keys overdue for a moment, which starts one ordinary rollover. They must be that old already. */
    void rekey() {
        BoxSettings usual = box.settings();
        replaceKeys(usual.withProtection("rekey-after: " + SHORTEST_KEY_LIFE.toSeconds() + "s"), usual);
    }
}
