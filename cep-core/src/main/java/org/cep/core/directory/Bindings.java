package org.cep.core.directory;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Problem;

/** The CEPs of one {@link Directory}, by each thing that they are looked up by. Nothing changes after construction. */
final class Bindings {
    final Map<String, Binding> byName = new LinkedHashMap<>();
    final Map<Long, Binding> byCepId = new HashMap<>();
    final BindingIndex<MacAddress> byDevice = new BindingIndex<>();
    final BindingIndex<String> byIed = new BindingIndex<>();

    /** By a CEP's id, the CEP on the other LAN that has a device or an IED in common with it. */
    final Map<Long, Binding> partners = new HashMap<>();

    /** Throws a {@code Problem} if they contradict each other. */
    Bindings(String bus, List<Binding> all, LongPredicate revoked) {
        for (Binding binding : all) {
            if (revoked.test(binding.cepId())
                    || byCepId.put(binding.cepId(), binding) != null
                    || byName.put(binding.name(), binding) != null) {
                throw new Problem("the key or name of " + binding.name() + " is revoked or bound twice on bus " + bus);
            }
            index(binding);
        }
        all.stream().filter(binding -> binding.lan() == Lan.B).forEach(this::pair);
    }

    private void index(Binding binding) {
        for (String ied : binding.role().ieds()) {
            byIed.put(ied, binding).ifPresent(other -> {
                throw new Problem("the IED " + ied + " is tied to both " + other.name() + " and " + binding.name());
            });
        }
        for (MacAddress device : binding.devices()) {
            byDevice.put(device, binding).ifPresent(other -> {
                throw new Problem(device + " is bound to both " + other.name() + " and " + binding.name());
            });
        }
    }

    private void pair(Binding onB) {
        Stream.concat(
                        onB.devices().stream().flatMap(device -> byDevice.find(device, Lan.A).stream()),
                        onB.role().ieds().stream().flatMap(ied -> byIed.find(ied, Lan.A).stream()))
                .forEach(onA -> {
                    link(onA, onB);
                    link(onB, onA);
                });
    }

    private void link(Binding cep, Binding partner) {
        Binding other = partners.put(cep.cepId(), partner);
        if (other != null && other.cepId() != partner.cepId()) {
            throw new Problem(cep.name() + " has a device or an IED in common with both " + other.name() + " and "
                    + partner.name() + ", and may have only one partner on the other LAN");
        }
    }
}
