package org.cep.core.envelope;

/** The ways in which a frame is not dropped. */
public enum Passed implements Verdict {
    SEALED,
    /** Sent plain for devices with no CEP, and then sealed. */
    TWINNED,
    OPENED,
    BYPASSED,
    /** Sent or admitted without protection, because the stage allows that. */
    PLAIN,
    /** Addressed to this appliance itself, and left to its kernel. */
    HOST,
    /** Waiting for its other pieces, a key or a signature. Its final verdict is counted later. */
    HELD,
    /** Given back to the kernel path, which has its key and counts its verdict. */
    GIVEN_BACK
}
