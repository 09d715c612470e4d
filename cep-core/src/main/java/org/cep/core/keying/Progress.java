package org.cep.core.keying;

/** How far the peers have followed us, which decides when a change can be made without losing a frame. */
interface Progress {
    /** Whether this CEP is known to hold the same directory as we do. One that is no peer has nothing to follow. */
    boolean inStep(long cepId);

    /** Whether this peer has been granted any key since we started, and so may be relying on it. */
    boolean isKeyed(long cepId);

    /** Whether this peer can open what is sealed in that scope, or is not meant to. */
    boolean holds(long cepId, Scope scope);
}
