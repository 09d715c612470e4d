package org.cep.authority.station;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.cep.authority.history.AlarmKinds;
import org.cep.core.alarm.Alarm;
import org.cep.core.control.Health;
import org.cep.core.directory.Directory;
import org.cep.core.directory.StreamPolicy;

/** Says what has become of the CEPs that do not report, as far as their peers' reports tell. */
final class Absences {
    /** By now its peers would have reported that they cannot reach it. */
    private static final long NOTICED_MILLIS = 15_000;

    private final Directory directory;
    private final Set<String> unreachable = new HashSet<>();
    private final Set<String> lostFrom = new HashSet<>();
    private final Set<String> arriving = new HashSet<>();
    private boolean witnessed;

    private Absences(Directory directory, Collection<CepHealth> ceps) {
        this.directory = directory;
        for (CepHealth cep : ceps) {
            witnessed |= cep.isHeard();
            for (Finding finding : cep.findings()) {
                if (finding.kind().equals(Alarm.Kind.PEER_UNREACHABLE.label())) {
                    unreachable.add(finding.peer());
                } else if (finding.kind().equals(Alarm.Kind.STREAM_SILENT.label())) {
                    lostFrom.add(finding.peer());
                }
            }
            cep.flows().stream()
                    .filter(flow -> !flow.sending() && flow.framesPerSecond() > 0)
                    .forEach(flow -> arriving.add(flow.name()));
        }
    }

    /** Gives each missing CEP its finding. */
    static void explain(Directory directory, Collection<CepHealth> ceps) {
        List<CepHealth> missing = ceps.stream().filter(CepHealth::isMissing).toList();
        if (!missing.isEmpty()) {
            Absences absences = new Absences(directory, ceps);
            missing.forEach(
                    cep -> cep.add(Finding.of(AlarmKinds.NOT_REPORTING, "", contact(cep) + absences.likely(cep))));
        }
    }

    private static String contact(CepHealth cep) {
        if (cep.presence().isEmpty()) {
            return "has not connected since the authority started";
        }
        return cep.isConnected()
                ? "is connected, but its reports have stopped"
                : "has lost its connection to the authority";
    }

    private String likely(CepHealth cep) {
        if (!unreachable.contains(cep.name())) {
            return witnessed && (cep.ageMillis() < 0 || cep.ageMillis() > NOTICED_MILLIS)
                    ? "; no peer misses it, so look between it and the authority"
                    : "";
        }
        if (lostFrom.contains(cep.name())) {
            return "; its peers cannot reach it either, and its streams are lost";
        }
        return published(cep).anyMatch(arriving::contains)
                ? "; its peers cannot reach it either, but its streams still flow: its process is dead or hung, or its control network is down"
                : "; its peers cannot reach it either";
    }

    private Stream<String> published(CepHealth cep) {
        return Stream.concat(
                cep.lastReport().flows().stream().filter(Health.Flow::sending).map(Health.Flow::name),
                directory.streams().stream()
                        .filter(stream -> cep.binding().role().ieds().contains(stream.publisher()))
                        .map(StreamPolicy::name));
    }
}
