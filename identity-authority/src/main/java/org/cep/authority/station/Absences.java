package org.cep.authority.station;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.cep.authority.history.AlarmKinds;
import org.cep.core.alarm.Alarm;
import org.cep.core.control.Episode;
import org.cep.core.control.Health;
import org.cep.core.directory.Directory;
import org.cep.core.directory.StreamPolicy;

/** Says what has become of the CEPs that do not report, as far as their peers' reports tell. */
final class Absences {
    /** By now its peers would have reported that they cannot reach it. */
    private static final long NOTICED_MILLIS = 15_000;

    private static final String UNREACHABLE = "; its peers cannot reach it either";

    private final Directory directory;

    private final Set<String> lostFrom = new HashSet<>();

    /** For each CEP that a peer cannot reach, the streams of which a frame has come to that peer since. */
    private final Map<String, Set<String>> arrivedSince = new HashMap<>();

    private boolean witnessed;

    private Absences(Directory directory, Collection<CepHealth> ceps) {
        this.directory = directory;
        for (CepHealth cep : ceps) {
            witnessed |= cep.isHeard();
            cep.findings().stream()
                    .filter(finding -> finding.kind().equals(Alarm.Kind.STREAM_SILENT.label()))
                    .forEach(finding -> lostFrom.add(finding.peer()));
            if (cep.isHeard()) {
                noteArrivals(cep.lastReport());
            }
        }
    }

    /** A slow stream counts as flowing for minutes after its publisher has lost power, so only a later frame is proof. */
    private void noteArrivals(Health report) {
        for (Episode alarm : report.alarms()) {
            if (alarm.kind().equals(Alarm.Kind.PEER_UNREACHABLE.label())) {
                long sinceMillis = (report.journal().nowNanos() - alarm.raisedNanos()) / 1_000_000;
                Set<String> arrived = arrivedSince.computeIfAbsent(alarm.peer(), _ -> new HashSet<>());
                report.flows().stream()
                        .filter(flow ->
                                !flow.sending() && flow.framesPerSecond() > 0 && flow.quietMillis() <= sinceMillis)
                        .forEach(flow -> arrived.add(flow.name()));
            }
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
        Set<String> arrived = arrivedSince.get(cep.name());
        if (arrived == null) {
            return witnessed && (cep.ageMillis() < 0 || cep.ageMillis() > NOTICED_MILLIS)
                    ? "; no peer misses it, so look between it and the authority"
                    : "";
        }
        boolean lost = lostFrom.contains(cep.name());
        if (published(cep).anyMatch(arrived::contains)) {
            return UNREACHABLE + (lost ? ", and only some of its streams still flow" : ", but its streams still flow")
                    + ": its process is dead or hung, or its control network is down";
        }
        return lost ? UNREACHABLE + ", and its streams are lost" : UNREACHABLE;
    }

    private Stream<String> published(CepHealth cep) {
        return Stream.concat(
                cep.lastReport().flows().stream().filter(Health.Flow::sending).map(Health.Flow::name),
                directory.streams().stream()
                        .filter(stream -> cep.binding().role().ieds().contains(stream.publisher()))
                        .map(StreamPolicy::name));
    }
}
