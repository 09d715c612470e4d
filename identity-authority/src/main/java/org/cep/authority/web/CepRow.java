package org.cep.authority.web;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.authority.station.CepHealth;
import org.cep.authority.station.Finding;
import org.cep.authority.station.HealthLevel;
import org.cep.core.control.Health;
import org.cep.core.directory.Stage;
import org.cep.core.envelope.Drop;

/**
 * A CEP's line in the table.
 *
 * @param trouble the kinds of its findings
 * @param dropped frames since it started, without those that a healthy CEP drops all day
 * @param ageMillis the time since its last report, or -1
 */
record CepRow(
        String name,
        HealthLevel grade,
        List<String> trouble,
        Stage stage,
        List<String> ieds,
        boolean heard,
        long sent,
        long received,
        long dropped,
        String rollCall,
        long ageMillis) {
    private static final Set<String> ROUTINE =
            Stream.of(Drop.values()).filter(Drop::isRoutine).map(Drop::label).collect(Collectors.toSet());

    static CepRow of(CepHealth cep) {
        return new CepRow(
                cep.name(),
                cep.grade(),
                cep.findings().stream().map(Finding::kind).distinct().toList(),
                cep.binding().stage(),
                cep.binding().role().ieds(),
                cep.isHeard(),
                cep.framesPerSecond(true),
                cep.framesPerSecond(false),
                cep.lastReport().dropped().stream()
                        .filter(count -> !ROUTINE.contains(count.reason()))
                        .mapToLong(Health.Count::frames)
                        .sum(),
                cep.rollCall().name().toLowerCase(Locale.ROOT).replace('_', ' '),
                cep.ageMillis());
    }
}
