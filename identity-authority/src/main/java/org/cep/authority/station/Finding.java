package org.cep.authority.station;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.core.alarm.Alarm;
import org.cep.core.control.Health;
import org.cep.core.wire.Text;

/**
 * An alarm that a CEP reports, or something amiss that the authority sees in it.
 *
 * @param meaning what follows for the traffic, or empty
 * @param advice what to do about it, or empty
 */
public record Finding(HealthLevel grade, String kind, String detail, String meaning, String advice) {
    public static final String NOT_REPORTING = "not-reporting";
    static final String NOT_READY = "not-ready";
    static final String BEHIND = "directory-behind";
    private static final Set<Alarm.Kind> LOSING_FRAMES =
            Set.of(Alarm.Kind.PORT_DOWN, Alarm.Kind.REVOKED, Alarm.Kind.STREAM_SILENT, Alarm.Kind.KERNEL_DROPS);
    private static final Map<String, Alarm.Kind> KINDS =
            Stream.of(Alarm.Kind.values()).collect(Collectors.toMap(Alarm.Kind::label, kind -> kind));

    /** A CEP of a later release may report a kind that is not known here. */
    static Finding of(Health.Trouble alarm) {
        Optional<Alarm.Kind> kind = Optional.ofNullable(KINDS.get(alarm.kind()));
        return new Finding(
                kind.filter(LOSING_FRAMES::contains).isPresent() ? HealthLevel.FAULT : HealthLevel.WARNING,
                Text.printable(alarm.kind()),
                Text.printable(alarm.detail()),
                kind.map(Alarm.Kind::consequence).orElse(""),
                kind.map(Alarm.Kind::advice).orElse(""));
    }

    /** Whether every CEP has this for a moment when it starts or the directory changes. */
    public boolean passes() {
        return kind.equals(NOT_READY) || kind.equals(BEHIND);
    }
}
