package org.cep.authority.station;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.cep.authority.history.AlarmRecord;
import org.cep.core.alarm.Alarm;

/** The standing alarms for lost streams, as findings for a CEP that has forgotten them. */
final class EarlierSilences {
    static final String KIND = Alarm.Kind.STREAM_SILENT.label();
    static final String WORDS = "it was lost, and no frame has been seen since the CEP restarted";

    private EarlierSilences() {}

    static Map<String, List<Finding>> byCep(List<AlarmRecord> standing) {
        Map<Long, String> ceps = standing.stream().collect(Collectors.toMap(AlarmRecord::id, AlarmRecord::cep));
        return standing.stream()
                .filter(alarm -> alarm.kind().equals(KIND))
                .collect(Collectors.groupingBy(
                        AlarmRecord::cep,
                        Collectors.mapping(
                                alarm -> finding(alarm, ceps.getOrDefault(alarm.cause(), "")), Collectors.toList())));
    }

    /** Whether only the authority remembers this loss, and nothing says that the stream is still wanted. */
    static boolean isOnlyRemembered(AlarmRecord alarm, CepHealth cep) {
        return alarm.kind().equals(KIND)
                && alarm.detail().endsWith(WORDS)
                && cep.isHeard()
                && cep.flows().stream().noneMatch(flow -> flow.name().equals(alarm.subject()));
    }

    private static Finding finding(AlarmRecord alarm, String blamed) {
        return Finding.of(
                KIND, alarm.subject(), blamed.equals(alarm.cep()) ? "" : blamed, alarm.subject() + ": " + WORDS);
    }
}
