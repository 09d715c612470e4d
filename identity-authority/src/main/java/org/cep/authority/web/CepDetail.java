package org.cep.authority.web;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.cep.authority.station.CepHealth;
import org.cep.authority.station.Finding;
import org.cep.core.control.Health;
import org.cep.core.directory.Binding;
import org.cep.core.envelope.Drop;
import org.cep.core.frame.MacAddress;

/** All that is known of one CEP. */
record CepDetail(
        CepRow row,
        List<String> devices,
        String control,
        String identity,
        String release,
        long rekeys,
        List<Finding> findings,
        List<Loss> dropped,
        List<Health.Flow> flows) {
    /** The frames dropped for one reason since the CEP started. */
    record Loss(String reason, long frames, String meaning, String advice) {
        static Loss of(Health.Count count) {
            Optional<Drop> known = Stream.of(Drop.values())
                    .filter(drop -> drop.label().equals(count.reason()))
                    .findFirst();
            return new Loss(
                    count.reason(),
                    count.frames(),
                    known.map(Drop::meaning).orElse(""),
                    known.map(Drop::advice).orElse(""));
        }
    }

    static CepDetail of(CepHealth cep) {
        Binding binding = cep.binding();
        Health report = cep.lastReport();
        return new CepDetail(
                CepRow.of(cep),
                binding.devices().stream().map(MacAddress::toString).toList(),
                binding.control().toString(),
                binding.identity().algorithm() + " " + binding.identity().fingerprint(),
                report.release(),
                report.rekeys(),
                cep.findings(),
                report.dropped().stream().map(Loss::of).toList(),
                cep.flows().stream()
                        .sorted(Comparator.comparing(
                                        (Health.Flow flow) -> flow.trouble().isEmpty())
                                .thenComparing(Health.Flow::name))
                        .toList());
    }
}
