package org.cep.appliance.doctor;

import java.util.Locale;

/** The outcome of one check, with what to do unless all is well. */
public record Finding(Level level, String check, String detail, String fix) {
    /** A fault stops frames or keys; a warning costs time or safety. */
    public enum Level {
        OK,
        WARNING,
        FAULT;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static Finding ok(String check, String detail) {
        return new Finding(Level.OK, check, detail, "");
    }

    static Finding warning(String check, String detail, String fix) {
        return new Finding(Level.WARNING, check, detail, fix);
    }

    static Finding fault(String check, String detail, String fix) {
        return new Finding(Level.FAULT, check, detail, fix);
    }
}
