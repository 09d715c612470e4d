package org.cep.core.bypass;

/** What a rule does with the frames that it matches. */
public enum Action {
    BYPASS,
    /**
     * A bypass that sets the simulation bit of Reserved1 in what it lets in, so that a relay that reads only that bit does not
     * take a test frame for a real one. Its rule must match only frames with a GOOSE or SV header.
     */
    BYPASS_AS_SIMULATED,
    PROTECT,
    DROP
}
