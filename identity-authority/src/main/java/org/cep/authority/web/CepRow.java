package org.cep.authority.web;

import java.util.List;
import java.util.Locale;
import org.cep.authority.station.CepHealth;
import org.cep.authority.station.Finding;
import org.cep.authority.station.HealthLevel;
import org.cep.core.directory.Revocation;
import org.cep.core.directory.Stage;

/**
 * A CEP's line in the table.
 *
 * @param trouble the kinds of its own findings
 * @param affected whether it suffers from a fault that is named elsewhere
 * @param doubt why its grade is unknown, or empty
 * @param ageMillis the time since its last report, or -1
 */
record CepRow(
        String name,
        HealthLevel grade,
        List<String> trouble,
        boolean affected,
        String doubt,
        Stage stage,
        List<String> ieds,
        boolean heard,
        long sent,
        long received,
        Drops.Refusals refusals,
        String rollCall,
        long ageMillis) {
    static CepRow of(CepHealth cep, Drops drops) {
        return new CepRow(
                cep.name(),
                cep.grade(),
                cep.findings().stream()
                        .filter(found -> !cep.isConsequence(found))
                        .map(Finding::kind)
                        .distinct()
                        .toList(),
                cep.isAffected(),
                cep.doubt(),
                cep.binding().stage(),
                cep.binding().role().ieds(),
                cep.isHeard(),
                cep.framesPerSecond(true),
                cep.framesPerSecond(false),
                drops.refusalsAt(cep.name()),
                cep.rollCall().name().toLowerCase(Locale.ROOT).replace('_', ' '),
                cep.ageMillis());
    }

    static CepRow of(Revocation gone, Drops drops) {
        return new CepRow(
                gone.name(),
                HealthLevel.REVOKED,
                List.of(),
                false,
                "",
                gone.role().stage(),
                gone.role().ieds(),
                false,
                0,
                0,
                drops.refusalsAt(gone.name()),
                "",
                -1);
    }
}
