package org.cep.core.directory;

import java.util.Locale;

/** Which of a bus's two PRP LANs a CEP's bus port reaches. */
public enum Lan {
    A,
    B,
    /** Through a RedBox. On a bus without PRP, every CEP is on this. */
    BOTH;

    /** Whether frames can pass between the two. */
    public boolean meets(Lan other) {
        return this == other || this == BOTH || other == BOTH;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
