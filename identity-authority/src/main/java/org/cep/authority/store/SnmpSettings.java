package org.cep.authority.store;

import java.util.List;
import java.util.Optional;
import org.cep.core.wire.Endpoint;
import org.cep.host.yaml.Mapping;
import org.cep.host.yaml.Node;

/** The {@code snmp} section. {@code name}, {@code location} and {@code contact} are those of the system group. */
public record SnmpSettings(Endpoint listen, List<Receiver> receivers, String name, String location, String contact) {
    private static final int MAX_RECEIVERS = 16;

    /** A manager that gets traps, under the keys of one user. */
    public record Receiver(Endpoint address, String user) {}

    static Optional<SnmpSettings> read(Node section) {
        Mapping snmp = section.mapping("listen", "notify", "name", "location", "contact");
        if (snmp.keys().isEmpty()) {
            return Optional.empty();
        }
        Endpoint listen = snmp.require("listen").as(Endpoint::parse);
        return Optional.of(new SnmpSettings(
                listen,
                snmp.get("notify").stream()
                        .filter(list -> !list.items().isEmpty())
                        .flatMap(list -> list.oneOrMore(MAX_RECEIVERS).stream())
                        .map(item -> receiver(item, listen))
                        .distinct()
                        .toList(),
                text(snmp, "name").orElse("cep-authority"),
                text(snmp, "location").orElse(""),
                text(snmp, "contact").orElse("")));
    }

    private static Receiver receiver(Node item, Endpoint listen) {
        Mapping receiver = item.mapping("address", "user");
        Endpoint address = receiver.require("address").as(Endpoint::parseReachable);
        boolean reachable = listen.address().isAnyLocalAddress()
                || (listen.address().getClass().equals(address.address().getClass())
                        && (address.address().isLoopbackAddress()
                                || !listen.address().isLoopbackAddress()));
        if (!reachable) {
            throw item.problem("traps are sent from " + listen.host() + ", the address in 'listen', which cannot reach "
                    + address.host());
        }
        return new Receiver(address, receiver.require("user").as(SnmpUsers::checkName));
    }

    private static Optional<String> text(Mapping snmp, String key) {
        return snmp.get(key).map(node -> {
            if (!node.text().matches("[ -~]{1,255}")) {
                throw node.problem("SNMP allows up to 255 printable ASCII characters in '" + key + "'");
            }
            return node.text();
        });
    }
}
