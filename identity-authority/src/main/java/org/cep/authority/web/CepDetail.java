package org.cep.authority.web;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.cep.authority.history.AlarmRecord;
import org.cep.authority.station.Bus;
import org.cep.authority.station.CepHealth;
import org.cep.core.control.Health;
import org.cep.core.control.RulesReport;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Role;
import org.cep.core.frame.MacAddress;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of one CEP.
 *
 * @param enrolled null if it is revoked
 */
record CepDetail(
        CepRow row,
        List<String> devices,
        List<ObjectNode> alarms,
        List<Drops.Row> dropped,
        @Nullable Enrolled enrolled) {
    /**
     * What a CEP that is not revoked has besides.
     *
     * @param unprotected each rule or exception that lets plain frames cross; a central rule's name says which part set it
     * @param latestRules the version of the central rules that it should have
     */
    record Enrolled(
            String control,
            String identity,
            String release,
            long rekeys,
            List<String> unprotected,
            RulesReport rules,
            String latestRules,
            List<Health.Flow> flows) {
        static Enrolled of(CepHealth cep, Bus bus) {
            Binding binding = cep.binding();
            Health report = cep.lastReport();
            return new Enrolled(
                    binding.control().toString(),
                    binding.identity().algorithm() + " " + binding.identity().fingerprint(),
                    report.release(),
                    report.rekeys(),
                    report.coverage().unprotected(),
                    report.coverage().rules(),
                    bus.directory().rules().version(),
                    cep.flows().stream()
                            .sorted(Comparator.comparing(
                                            (Health.Flow flow) -> flow.trouble().isEmpty())
                                    .thenComparing(Health.Flow::name))
                            .toList());
        }
    }

    static Optional<CepDetail> find(Bus bus, String name, Drops drops, Instant now) {
        List<ObjectNode> alarms = bus.alarms().stream()
                .filter(alarm -> alarm.cep().equals(name))
                .sorted(Comparator.comparing((AlarmRecord alarm) -> alarm.cause() != 0)
                        .thenComparing(AlarmRecord::severity))
                .map(alarm -> AlarmView.json(alarm, now))
                .toList();
        List<Drops.Row> dropped = drops.at(name).stream().map(Drops.Row::of).toList();
        return bus.ceps().stream()
                .filter(cep -> cep.name().equals(name))
                .map(cep -> new CepDetail(
                        CepRow.of(cep, drops), devices(cep.binding().role()), alarms, dropped, Enrolled.of(cep, bus)))
                .findFirst()
                .or(() -> bus.revoked().stream()
                        .filter(gone -> gone.name().equals(name))
                        .map(gone -> new CepDetail(CepRow.of(gone, drops), devices(gone.role()), alarms, dropped, null))
                        .findFirst());
    }

    private static List<String> devices(Role role) {
        return role.devices().stream().map(MacAddress::toString).toList();
    }
}
