package org.cep.appliance.evidence;

import java.io.PrintWriter;
import java.util.HexFormat;
import java.util.stream.Collectors;
import org.cep.core.directory.Identity;
import org.cep.host.cli.Table;

/** A verification, for people. */
record TextReport(PrintWriter out, Identity authority, AttestedKeys attestedKeys) implements Report {
    @Override
    public void frame(Finding finding) {
        Contents contents = finding.contents();
        out.println(String.join(
                        "  ",
                        finding.numbers().stream().map(String::valueOf).collect(Collectors.joining("+")),
                        finding.outcome().toString(),
                        signer(finding),
                        contents.source() + " > " + contents.destination(),
                        contents.title(),
                        contents.position())
                .strip());
    }

    @Override
    public void finish(Summary summary, long others) {
        out.println("Authority: the " + authority.algorithm() + " key " + authority.fingerprint() + "\n");
        Table streams = new Table("VERDICT", "FRAMES", "SIGNER", "SOURCE", "DESTINATION", "STREAM", "FIRST", "LAST");
        for (Summary.Row row : summary.rows()) {
            Contents contents = row.first().contents();
            streams.row(
                    row.first().outcome(),
                    row.count(),
                    signer(row.first()),
                    contents.source(),
                    contents.destination(),
                    contents.title(),
                    place(row.first()),
                    place(row.last()));
        }
        out.println(streams.isEmpty() ? "There are no envelopes and no GOOSE or SV frames.\n" : streams);
        if (summary.unlisted() > 0) {
            out.println(summary.unlisted() + " more frames are in no row; --frames lists them.");
        }
        for (AttestedKey.Sender signer : summary.signers()) {
            out.println(signer.name() + " is CEP " + HexFormat.of().toHexDigits(signer.cepId()) + " of bus "
                    + signer.bus()
                    + (attestedKeys.isRevoked(signer) ? ". It has been revoked, before or after these frames." : "."));
        }
        for (Outcome outcome : Outcome.values()) {
            if (summary.total(outcome) > 0) {
                out.println(summary.total(outcome) + " " + outcome + ": " + outcome.meaning() + ".");
            }
        }
        if (others > 0) {
            out.println(others + " passed over: plain frames of other protocols.");
        }
        out.println("\n" + NOT_PROVED);
    }

    private static String signer(Finding finding) {
        AttestedKey attestedKey = finding.attestedKey();
        return attestedKey == null ? "-" : attestedKey.sender().name();
    }

    private static String place(Finding finding) {
        return "#" + finding.numbers().getFirst() + " " + finding.contents().position();
    }
}
