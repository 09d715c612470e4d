package org.cep.authority.history;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import org.cep.host.cli.Json;

/**
 * The refused frames that claimed to be one stream at one CEP.
 *
 * @param sources the addresses that they claimed, the latest first
 * @param delivered how many got in all the same, because the stage is not enforce
 */
public record AttackRecord(
        List<String> sources, List<String> reasons, long frames, long delivered, Instant first, Instant last) {
    public ObjectNode json() {
        return Json.object(
                "sources",
                sources,
                "reasons",
                reasons,
                "frames",
                frames,
                "delivered",
                delivered,
                "first",
                Times.format(first),
                "last",
                Times.format(last));
    }

    @Override
    public String toString() {
        return frames + (frames == 1 ? " frame, " : " frames, ") + delivered + " delivered, first "
                + Times.format(first) + ", last " + Times.format(last);
    }
}
