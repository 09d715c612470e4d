package org.cep.authority.history;

import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.cep.core.alarm.Alarm;

/** The kinds of alarm that the authority raises itself, and what any kind means. The CEPs' are in {@link Alarm.Kind}. */
public final class AlarmKinds {
    public static final String NOT_REPORTING = "not-reporting";
    public static final String NOT_READY = "not-ready";
    public static final String RESTARTED = "restarted";
    public static final String ROLL_CALL_WRONG = "roll-call-wrong";
    public static final String ROLL_CALL_SILENT = "roll-call-silent";
    public static final String STREAM_TROUBLE = "stream-trouble";
    public static final String AUTHORITY_DOWN = "authority-down";
    public static final String HISTORY_LOST = "history-lost";
    public static final String HISTORY_UNWRITABLE = "history-unwritable";

    /**
     * What goes with a kind.
     *
     * @param meaning what follows for the traffic, or empty
     * @param advice what to do about it, or empty
     */
    public record Description(Severity severity, String meaning, String advice) {}

    private static final Set<Alarm.Kind> FAULTS = Set.of(
            Alarm.Kind.PORT_DOWN,
            Alarm.Kind.PORTS_SWAPPED,
            Alarm.Kind.WRONG_DEVICE,
            Alarm.Kind.REVOKED,
            Alarm.Kind.STREAM_SILENT,
            Alarm.Kind.KERNEL_DROPS,
            Alarm.Kind.STREAM_ATTACKED);
    private static final Description UNKNOWN = new Description(Severity.WARNING, "", "");
    private static final Map<String, Description> ALL = new TreeMap<>();

    static {
        for (Alarm.Kind kind : Alarm.Kind.values()) {
            add(
                    kind.label(),
                    FAULTS.contains(kind) ? Severity.FAULT : Severity.WARNING,
                    kind.consequence(),
                    kind.advice());
        }
        add(
                NOT_REPORTING,
                Severity.FAULT,
                "if it has power it may still forward under its last keys, but it takes no new key or revocation",
                "check its power, cable and service, then run cep doctor on it");
        add(NOT_READY, Severity.WARNING, "frames to or from some peers cannot be opened", "run cep status on it");
        add(RESTARTED, Severity.WARNING, "it has made new keys", "if nobody restarted it, read its log");
        add(
                ROLL_CALL_WRONG,
                Severity.FAULT,
                "another CEP may be answering in its place",
                "check the CEP, and revoke it if in doubt");
        add(
                ROLL_CALL_SILENT,
                Severity.WARNING,
                "its identity is not confirmed",
                "call again with cep-authority identify");
        add(
                STREAM_TROUBLE,
                Severity.FAULT,
                "the stream's frames are being dropped",
                "follow the advice that cep status gives for the reason");
        add(
                AUTHORITY_DOWN,
                Severity.WARNING,
                "traffic went on, and the CEPs kept their alarms for it",
                "if nobody stopped it, read its log");
        add(
                HISTORY_LOST,
                Severity.WARNING,
                "the history lacks some of this CEP's alarms",
                "read the CEP's own log or events");
        add(
                HISTORY_UNWRITABLE,
                Severity.WARNING,
                "alarms are shown, but would be forgotten at a restart of the authority",
                "free space on the authority's disk, or repair it");
    }

    private AlarmKinds() {}

    /** A CEP of a later release may report a kind that is not known here. */
    public static Description of(String kind) {
        return ALL.getOrDefault(kind, UNKNOWN);
    }

    public static Set<String> all() {
        return Collections.unmodifiableSet(ALL.keySet());
    }

    private static void add(String kind, Severity severity, String meaning, String advice) {
        ALL.put(kind, new Description(severity, meaning, advice));
    }
}
