package org.cep.host.log;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.cep.core.wire.Endpoint;
import org.cep.host.yaml.Locations;
import org.cep.host.yaml.Mapping;
import org.cep.host.yaml.Node;

/** Where security events go: the {@code events} section of either program's file. */
public record EventSettings(Optional<Path> file, boolean stderr, Optional<Syslog> syslog) {
    public static final EventSettings NONE = new EventSettings(Optional.empty(), false, Optional.empty());

    private static final int AUTHPRIV = 10;
    private static final int LOCAL0 = 16;

    /** A collector, with the facility's code from RFC 5424, section 6.2.1. */
    public record Syslog(Endpoint collector, boolean tcp, int facility) {}

    /** A relative path starts at the folder of {@code configFile}. */
    public static EventSettings read(Node section, Path configFile) {
        Mapping events = section.mapping("file", "stderr", "syslog", "transport", "facility");
        for (String key : List.of("transport", "facility")) {
            if (events.get(key).isPresent() && events.get("syslog").isEmpty()) {
                throw events.require(key).problem("'" + key + "' needs 'syslog', the collector's address and port");
            }
        }
        boolean tcp = events.get("transport")
                .map(name -> name.oneOf("transport", Map.of("udp", false, "tcp", true)))
                .orElse(false);
        int facility = events.get("facility")
                .map(name -> name.oneOf("facility", facilities()))
                .orElse(AUTHPRIV);
        return new EventSettings(
                events.get("file").map(name -> Locations.read(name, configFile, "/var/log/cep/events.jsonl")),
                events.get("stderr").map(Node::flag).orElse(false),
                events.get("syslog").map(address -> new Syslog(address.as(Endpoint::parseReachable), tcp, facility)));
    }

    private static Map<String, Integer> facilities() {
        Map<String, Integer> codes = new HashMap<>(Map.of("daemon", 3, "auth", 4, "authpriv", AUTHPRIV, "audit", 13));
        for (int i = 0; i < 8; i++) {
            codes.put("local" + i, LOCAL0 + i);
        }
        return codes;
    }
}
