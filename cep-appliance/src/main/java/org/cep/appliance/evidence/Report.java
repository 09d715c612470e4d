package org.cep.appliance.evidence;

/** The result of a verification, in one form or another. Frames come as they are settled, and then the summary. */
interface Report {
    String NOT_PROVED =
            "This does not prove when a frame was made, that its CEP had not been revoked by then, that any device"
                    + " received it, or that the capture leaves nothing out.";

    void frame(Finding finding);

    /** {@code others} counts the frames that are neither envelopes nor GOOSE or SV. */
    void finish(Summary summary, long others);
}
