package org.cep.authority.station;

import java.util.Locale;
import org.cep.authority.history.Severity;

/** How something is doing, worst first. */
public enum HealthLevel {
    /** Frames are being lost, or may be. */
    FAULT,
    WARNING,
    /** It should be seen to work, and there is no word yet either way. */
    UNKNOWN,
    /** The CEP was revoked, and has no successor. */
    REVOKED,
    /** There is nothing for a CEP to see. */
    IDLE,
    OK;

    public static HealthLevel of(Severity severity) {
        return severity == Severity.FAULT ? FAULT : WARNING;
    }

    public HealthLevel worse(HealthLevel other) {
        return compareTo(other) <= 0 ? this : other;
    }

    public boolean isTrouble() {
        return compareTo(WARNING) <= 0;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
