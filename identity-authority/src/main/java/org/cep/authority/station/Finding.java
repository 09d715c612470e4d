package org.cep.authority.station;

import org.cep.authority.history.AlarmKey;
import org.cep.authority.history.AlarmKinds;
import org.cep.core.alarm.Alarm;
import org.cep.core.control.Episode;
import org.cep.core.wire.Text;

/**
 * An alarm that a CEP reports, or something amiss that the authority sees in it, at one moment.
 *
 * @param subject the stream, port or peer, or empty
 * @param peer the other CEP that it is about, or empty
 * @param meaning what follows for the traffic, or empty
 * @param advice what to do about it, or empty
 */
public record Finding(
        HealthLevel grade, String kind, String subject, String peer, String detail, String meaning, String advice) {
    public static final String NOT_REPORTING = AlarmKinds.NOT_REPORTING;

    static Finding of(Episode alarm) {
        return of(alarm.kind(), alarm.subject(), alarm.peer(), alarm.detail());
    }

    static Finding of(String kind, String subject, String detail) {
        return of(kind, subject, "", detail);
    }

    static Finding of(String kind, String subject, String peer, String detail) {
        AlarmKinds.Description known = AlarmKinds.of(kind);
        return new Finding(
                HealthLevel.of(known.severity()),
                Text.printable(kind),
                Text.printable(subject),
                Text.printable(peer),
                Text.printable(detail),
                known.meaning(),
                known.advice());
    }

    /** Whether every CEP has this for a moment when it starts or the directory changes. */
    public boolean passes() {
        return kind.equals(AlarmKinds.NOT_READY) || kind.equals(Alarm.Kind.DIRECTORY_BEHIND.label());
    }

    /** That of its alarm. */
    public AlarmKey key(String bus, String cep) {
        return new AlarmKey(bus, cep, kind, subject);
    }
}
