package org.cep.appliance.evidence;

import java.util.Locale;

/** What can be said of one frame of a capture. */
enum Outcome {
    VALID("the CEP named signed exactly this frame"),
    REPEATED("signed, but its key and counter came earlier in the capture: a replay, or a mirror port's copy"),
    BAD_SIGNATURE("it claims a CEP's key, and that key did not sign it"),
    SOURCE_NOT_BOUND("the CEP named signed it, with a source address that the evidence does not bind to that CEP"),
    NO_STATEMENT("long enough to be signed, but the evidence has no statement for its key and source"),
    INCOMPLETE("pieces are missing or cut short, or too many differing copies came to try them all"),
    OTHER_VERSION("an envelope of another wire version; verify it with the release that sealed it"),
    NOT_SIGNED("plain GOOSE or SV, or an envelope that cannot hold a signature; anyone may have made it");

    private final String meaning;

    Outcome(String meaning) {
        this.meaning = meaning;
    }

    String meaning() {
        return meaning;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
