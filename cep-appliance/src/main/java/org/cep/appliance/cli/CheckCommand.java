package org.cep.appliance.cli;

import java.io.UncheckedIOException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.cep.appliance.central.CentralFollower;
import org.cep.appliance.config.Config;
import org.cep.appliance.config.ConfigFile;
import org.cep.appliance.config.EffectiveConfig;
import org.cep.appliance.doctor.ReachabilityChecks;
import org.cep.appliance.doctor.SwappedPorts;
import org.cep.appliance.port.PortPair;
import org.cep.appliance.state.CepState;
import org.cep.core.bypass.Exposure;
import org.cep.core.bypass.RuleGaps;
import org.cep.core.control.Membership;
import org.cep.core.crypto.Algorithms;
import org.cep.core.directory.Binding;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.cli.Failures;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "check",
        description = "Check the file, and say what on this host would keep it from running. Changes nothing.")
final class CheckCommand extends ConfigCommand {
    @Option(names = "--strict", description = "Exit 1 on a warning too, not only on a fault in the file.")
    private boolean strict;

    @Override
    public Integer call() {
        Config config = ConfigFile.read(file);
        Optional<String> swapped = SwappedPorts.find(config.ports(), config.listen());
        // With the ports swapped, the advice on the device port's address would cut this host off.
        List<String> warnings = new ArrayList<>(swapped.isPresent() ? List.of() : PortPair.problems(config.ports()));
        EffectiveConfig settings = CentralFollower.offline(config, warnings::add);
        List<String> faults = Stream.concat(
                        swapped.stream(), RuleGaps.of(settings.config().rules()).stream())
                .toList();
        out().println(file + (faults.isEmpty() ? " is valid: " : " can be run, but would lose traffic: ")
                + config.protection().algorithms().getFirst().name() + " from "
                + config.ports().device() + " to " + config.ports().bus() + " with "
                + config.ports().capture() + ", " + config.rules().list().size() + " rules.");
        settings.summary().ifPresent(line -> out().println(line + "."));
        Exposure.of(settings.config().rules())
                .forEach(exposure -> warnings.add("the rule "
                        + Text.quote(exposure.rule().name()) + " lets plain "
                        + String.join(" and ", exposure.protocols()) + " in from the bus, where anyone can forge it."
                        + " Narrow the rule with 'ethertype' or 'from'; for a test set, use cep allow."));
        config.events().problem().ifPresent(why -> warnings.add("events: " + why + "."));
        if (!ReachabilityChecks.isLocal(config.listen())) {
            warnings.add("control.listen: this host does not have the address "
                    + config.listen().host() + ".");
        }
        try {
            CepState.Stored stored = CepState.at(config.state()).load(Algorithms.standard(), new SecureRandom());
            Membership membership = stored.membership();
            Binding binding = stored.directory()
                    .directory()
                    .byCepId(membership.cepId())
                    .orElseThrow(() -> new Problem(membership.name() + " was revoked; enrol it again"));
            out().println("Enrolled as " + binding.name() + " on bus " + membership.bus() + " for " + binding.devices()
                    + ".");
        } catch (Problem | UncheckedIOException e) {
            warnings.add(Failures.describe(e));
        }
        warnings.forEach(warning -> err().println("Warning: " + warning));
        faults.forEach(fault -> err().println("Fault: " + fault + "."));
        return !faults.isEmpty() || (strict && !warnings.isEmpty()) ? 1 : 0;
    }
}
