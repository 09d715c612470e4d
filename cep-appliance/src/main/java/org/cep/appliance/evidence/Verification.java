package org.cep.appliance.evidence;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.cep.core.directory.Identity;
import org.cep.host.capture.CaptureReader;
import org.cep.host.capture.CapturedFrame;

/** Checks one capture against the evidence, and reports on it. */
public record Verification(Identity authority, AttestedKeys attestedKeys, boolean json, boolean eachFrame) {
    /** The exit status if a frame has a bad signature, or a source that is not its signer's. */
    public static final int FALSE_FRAMES = 3;

    /** The exit status if nothing is false, but a frame could not be checked or none is valid. */
    public static final int UNPROVEN = 4;

    /** Returns the exit status. A damaged capture is reported as far as it goes before its fault is thrown. */
    public int run(Path capture, PrintWriter out) throws IOException {
        Report report =
                json ? new JsonReport(out, authority, attestedKeys) : new TextReport(out, authority, attestedKeys);
        Summary summary = new Summary();
        Consumer<Finding> findings = summary::add;
        Verifier verifier = new Verifier(attestedKeys, eachFrame ? findings.andThen(report::frame) : findings);
        long others = 0;
        try (CaptureReader reader = CaptureReader.open(capture)) {
            try {
                for (CapturedFrame frame; (frame = reader.next()) != null; ) {
                    others += verifier.add(frame) ? 0 : 1;
                }
            } finally {
                verifier.finish();
                report.finish(summary, others);
                out.flush();
            }
        }
        if (summary.total(Outcome.BAD_SIGNATURE) + summary.total(Outcome.SOURCE_NOT_BOUND) > 0) {
            return FALSE_FRAMES;
        }
        boolean open = summary.total(Outcome.NO_STATEMENT)
                        + summary.total(Outcome.INCOMPLETE)
                        + summary.total(Outcome.OTHER_VERSION)
                > 0;
        return open || summary.total(Outcome.VALID) == 0 ? UNPROVEN : 0;
    }
}
