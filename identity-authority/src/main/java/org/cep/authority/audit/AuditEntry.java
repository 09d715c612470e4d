package org.cep.authority.audit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;
import org.cep.core.crypto.Hashes;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Label;
import org.cep.core.wire.WireWriter;
import org.cep.host.cli.Json;

/**
 * One link of the chain.
 *
 * @param time the host's clock, on which nothing depends
 */
public record AuditEntry(Head head, String time, String actor, Change change) {
    /** Hashes a change onto the log's head. */
    public static AuditEntry after(Head previous, String time, String actor, Change change) {
        long number = previous.number() + 1;
        WireWriter out = Label.AUDIT.begin().i64(number);
        Stream.of(
                        previous.hash(),
                        time,
                        actor,
                        change.kind(),
                        change.summary(),
                        change.bus(),
                        change.digest(),
                        String.join("\n", change.details()))
                .forEach(text -> out.blob(text.getBytes(StandardCharsets.UTF_8)));
        return new AuditEntry(
                new Head(number, Bytes.of(Hashes.sha256(out.toArray())).toString()), time, actor, change);
    }

    public ObjectNode json() {
        ObjectNode json = Json.object("number", head.number(), "time", time, "actor", actor);
        json.setAll(Json.object("kind", change.kind(), "summary", change.summary(), "details", change.details()));
        json.setAll(Json.object("bus", change.bus(), "digest", change.digest(), "hash", head.hash()));
        return json;
    }
}
