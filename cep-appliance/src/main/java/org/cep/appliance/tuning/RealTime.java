package org.cep.appliance.tuning;

import java.util.Locale;

/** What became of the data threads' claim to real-time priority. */
public enum RealTime {
    ON,
    /** The configuration asks for ordinary scheduling. */
    OFF,
    REFUSED;

    public static final String REFUSAL = "real-time priority was refused, so trips may be late on a busy host";

    /** Given the priority that the threads got. */
    public static RealTime of(Tuning tuning, int priority) {
        if (priority > 0) {
            return ON;
        }
        return tuning.realtimePriority().isPresent() ? OFF : REFUSED;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
