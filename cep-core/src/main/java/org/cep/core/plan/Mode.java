package org.cep.core.plan;

import java.util.Locale;

/** How frames leave for the bus. */
public enum Mode {
    PLAIN,
    /** Sealed, yet legible with no CEP: a readable envelope, or else the plain frame followed by a wrapped twin. */
    COMPATIBLE,
    SEALED;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
