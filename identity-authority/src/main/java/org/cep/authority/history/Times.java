package org.cep.authority.history;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** The one way in which times are shown. */
public final class Times {
    private Times() {}

    /** In UTC, to the second: {@code 2026-03-02T03:12:45Z}. */
    public static String format(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    /** Its two largest units, such as {@code 3 h 5 min}. */
    public static String format(Duration time) {
        if (time.toDays() > 0) {
            return time.toDays() + " d " + time.toHoursPart() + " h";
        }
        if (time.toHours() > 0) {
            return time.toHours() + " h " + time.toMinutesPart() + " min";
        }
        return (time.toMinutes() > 0 ? time.toMinutes() + " min " : "") + Math.max(0, time.toSecondsPart()) + " s";
    }
}
