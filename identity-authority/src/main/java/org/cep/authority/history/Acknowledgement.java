package org.cep.authority.history;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import org.cep.host.cli.Json;

/** Somebody's word that they have seen an alarm. The note may be empty. */
public record Acknowledgement(Instant time, String by, String note) {
    public ObjectNode json() {
        return Json.object("time", Times.format(time), "by", by, "note", note);
    }

    @Override
    public String toString() {
        return "acknowledged " + Times.format(time) + " by " + by + (note.isEmpty() ? "" : ": " + note);
    }
}
