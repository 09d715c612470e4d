package org.cep.core.envelope;

/** Which envelope a frame gets. */
public enum Wrapping {
    /** The readable one, if the algorithm and the frame allow. */
    READABLE_IF_IT_FITS,
    WRAPPED,
    /** Wrapped, and marked as the twin of a plain frame that was sent just before it. */
    TWIN
}
