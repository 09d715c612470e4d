package org.cep.authority.station;

import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.core.control.Health;
import org.cep.core.keying.Alarm;
import org.cep.core.wire.Text;

/**
 * An alarm that a CEP reports, or something amiss that the authority sees in it.
 *
 * @param meaning what follows for the traffic, or empty
 */
public record Finding(Grade grade, String kind, String detail, String meaning) {
    public static final String NOT_REPORTING = "not-reporting";
    static final String NOT_READY = "not-ready";
    static final String BEHIND = "directory-behind";
    private static final Set<String> LOSING_FRAMES = Set.of("port-down", "revoked", "stream-silent");
    private static final Map<String, String> MEANINGS =
            Stream.of(Alarm.Kind.values()).collect(Collectors.toMap(Alarm.Kind::label, Alarm.Kind::consequence));

    static Finding of(Health.Trouble alarm) {
        return new Finding(
                LOSING_FRAMES.contains(alarm.kind()) ? Grade.FAULT : Grade.WARNING,
                Text.printable(alarm.kind()),
                Text.printable(alarm.detail()),
                MEANINGS.getOrDefault(alarm.kind(), ""));
    }

    /** Whether every CEP has this for a moment when it starts or the directory changes. */
    public boolean isPassing() {
        return kind.equals(NOT_READY) || kind.equals(BEHIND);
    }
}
