package org.cep.appliance.evidence;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.cep.core.directory.Identity;
import org.cep.core.envelope.Piece;
import org.cep.host.cli.Json;

/** A verification, as one JSON object. The frames are written as they come, since they may not fit in memory. */
final class JsonReport implements Report {
    private static final int VERSION = 1;

    private final PrintWriter out;
    private final Identity authority;
    private final AttestedKeys attestedKeys;
    private boolean started;

    JsonReport(PrintWriter out, Identity authority, AttestedKeys attestedKeys) {
        this.out = out;
        this.authority = authority;
        this.attestedKeys = attestedKeys;
    }

    @Override
    public void frame(Finding finding) {
        var members = kind(finding);
        members.setAll(place(finding));
        out.print((started ? ", " : "{\n\"frames\" : [") + Json.write(members));
        started = true;
    }

    @Override
    public void finish(Summary summary, long others) {
        var totals = Json.object();
        Stream.of(Outcome.values()).forEach(outcome -> totals.put(outcome.toString(), summary.total(outcome)));
        String rest = Json.write(Json.object(
                "version", VERSION,
                "authority", authority.fingerprint(),
                "streams", summary.rows().stream().map(this::row).toList(),
                "totals", totals,
                "unlisted", summary.unlisted(),
                "others", others,
                "caveat", NOT_PROVED));
        out.println(started ? "]," + rest.substring(1) : rest);
    }

    private ObjectNode row(Summary.Row row) {
        var members = kind(row.first());
        members.setAll(Json.object("count", row.count(), "first", place(row.first()), "last", place(row.last())));
        return members;
    }

    private ObjectNode kind(Finding finding) {
        Contents contents = finding.contents();
        AttestedKey attestedKey = finding.attestedKey();
        return Json.object(
                "verdict", finding.outcome(),
                "signer", attestedKey == null ? null : signer(attestedKey.sender()),
                "source", contents.source(),
                "destination", contents.destination(),
                "protocol", contents.protocol().isEmpty() ? null : contents.protocol(),
                "stream", contents.stream().isEmpty() ? null : contents.stream(),
                "appId", contents.appId());
    }

    private ObjectNode signer(AttestedKey.Sender sender) {
        return Json.object(
                "name",
                sender.name(),
                "unit",
                HexFormat.of().toHexDigits(sender.cepId()),
                "bus",
                sender.bus(),
                "knownRevoked",
                attestedKeys.isRevoked(sender));
    }

    private static ObjectNode place(Finding finding) {
        var members = Json.object("numbers", finding.numbers());
        Piece.Whole envelope = finding.envelope();
        if (envelope != null) {
            members.setAll(
                    Json.object("keyId", HexFormat.of().toHexDigits(envelope.keyId()), "counter", envelope.counter()));
        }
        AttestedKey attestedKey = finding.attestedKey();
        if (attestedKey != null) {
            members.setAll(
                    Json.object("algorithm", attestedKey.scheme().name(), "directorySerial", attestedKey.serial()));
        }
        finding.contents().counts().forEach(members::put);
        return members;
    }
}
