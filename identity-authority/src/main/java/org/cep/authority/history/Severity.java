package org.cep.authority.history;

import java.util.Locale;

/** How much an alarm matters, worst first. */
public enum Severity {
    /** Frames are lost or forged, or may be. */
    FAULT,
    WARNING;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
