package org.cep.authority.history;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.core.envelope.Drop;
import org.cep.host.cli.Json;

/**
 * The frames that one CEP dropped for one reason, whatever restarts there were.
 *
 * @param hour the start of the hour in which the authority heard of them; in a total, the first such hour
 * @param spared those that only the stage let through
 */
public record DropCount(Instant hour, String bus, String cep, String reason, long dropped, long spared) {
    private static final Set<String> ROUTINE =
            Stream.of(Drop.values()).filter(Drop::isRoutine).map(Drop::label).collect(Collectors.toSet());

    /** Whether a healthy CEP filters frames for this reason all day. Any other reason is a refusal. */
    public static boolean isRoutine(String reason) {
        return ROUTINE.contains(reason);
    }

    public ObjectNode json() {
        return Json.object(
                "hour",
                Times.format(hour),
                "bus",
                bus,
                "cep",
                cep,
                "reason",
                reason,
                "routine",
                isRoutine(reason),
                "dropped",
                dropped,
                "wouldDrop",
                spared);
    }
}
