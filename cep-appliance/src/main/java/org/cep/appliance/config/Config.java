package org.cep.appliance.config;

import java.nio.file.Path;
import java.util.Optional;
import org.cep.appliance.port.PortSettings;
import org.cep.appliance.tuning.Tuning;
import org.cep.core.bypass.Rules;
import org.cep.core.plan.Protection;
import org.cep.core.wire.Endpoint;
import org.cep.host.config.ProtectionChoices;
import org.cep.host.log.EventSettings;

/**
 * Everything that the file says, with the defaults filled in.
 *
 * @param state an absolute path
 * @param listen where peers reach this CEP for keys
 * @param metrics where Prometheus and health probes reach it, if anywhere
 */
public record Config(
        Path state,
        PortSettings ports,
        Endpoint listen,
        Protection protection,
        Rules rules,
        Tuning tuning,
        Optional<Endpoint> metrics,
        EventSettings events,
        Own own) {
    /** What the file itself sets of that which the central rules could, and whether it lets their bypass rules in. */
    public record Own(ProtectionChoices protection, boolean centralBypass) {}

    Config with(Protection newProtection, Rules newRules) {
        return new Config(state, ports, listen, newProtection, newRules, tuning, metrics, events, own);
    }
}
