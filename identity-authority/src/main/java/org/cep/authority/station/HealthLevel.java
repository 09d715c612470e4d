package org.cep.authority.station;

import java.util.Locale;

/** How something is doing, worst first. */
public enum HealthLevel {
    /** Frames are being lost, or may be. */
    FAULT,
    WARNING,
    /** Nothing is known to be wrong, and nothing is seen to work. */
    IDLE,
    OK;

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
