package org.cep.authority.web;

import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.cep.authority.audit.Head;
import org.cep.authority.server.SessionState;
import org.cep.authority.station.Bus;
import org.cep.authority.station.CepHealth;
import org.cep.core.directory.Directory;
import org.cep.host.http.Metrics;

/** The authority's Prometheus metrics. Each CEP's own are more detailed. */
final class AuthorityMetrics {
    private final Metrics metrics = new Metrics();
    private final List<Bus> buses;

    private AuthorityMetrics(List<Bus> buses) {
        this.buses = buses;
    }

    static Metrics of(List<Bus> buses, Head audit, int failingDestinations) {
        AuthorityMetrics all = new AuthorityMetrics(buses);
        all.eachBus("directory_serial", "The serial of the bus's directory.", Directory::serial);
        all.eachBus("ceps", "Enrolled CEPs.", directory -> directory.bindings().size());
        all.eachBus(
                "streams",
                "Streams in the policy.",
                directory -> directory.streams().size());
        all.eachCepFlag("connected", "Whether the CEP is connected to the authority.", CepHealth::isConnected);
        all.eachCepFlag("ready", "Whether the CEP has lately reported that it is ready.", CepHealth::isReady);
        all.eachCepFlag("current", "Whether the CEP holds the latest directory.", CepHealth::isCurrent);
        all.eachCepFlag(
                "roll_call_failed",
                "Whether the CEP's answer to the latest roll call was wrong or missing.",
                cep -> cep.rollCall() == SessionState.Answer.WRONG || cep.rollCall() == SessionState.Answer.SILENT);
        all.eachCep(
                "alarms",
                "Alarms in the CEP's last report.",
                cep -> cep.lastReport().alarms().size());
        all.eachCep(
                "report_age_seconds",
                "The time since the CEP's last report.",
                cep -> cep.ageMillis() < 0 ? Double.POSITIVE_INFINITY : cep.ageMillis() / 1000.0);
        return all.metrics
                .gauge("cep_authority_event_destinations_failing", "Destinations that security events do not reach.")
                .sample(failingDestinations)
                .counter("cep_authority_audit_entries_total", "Entries in the audit log.")
                .sample(audit.number());
    }

    private void eachBus(String name, String help, Function<Directory, Number> value) {
        metrics.gauge("cep_authority_" + name, help);
        buses.forEach(bus -> metrics.sample(value.apply(bus.directory()), "bus", bus.name()));
    }

    private void eachCepFlag(String name, String help, Predicate<CepHealth> value) {
        eachCep(name, help, cep -> value.test(cep) ? 1 : 0);
    }

    private void eachCep(String name, String help, Function<CepHealth, Number> value) {
        metrics.gauge("cep_authority_cep_" + name, help);
        for (Bus bus : buses) {
            bus.ceps().forEach(cep -> metrics.sample(value.apply(cep), "bus", bus.name(), "cep", cep.name()));
        }
    }
}
