package org.cep.host.log;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Text;
import org.cep.host.yaml.Locations;
import org.cep.host.yaml.Mapping;
import org.cep.host.yaml.Node;

/** Where security events go: the {@code events} section of either program's file. */
public record EventSettings(Optional<Path> file, boolean stderr, Optional<Syslog> syslog) {
    public static final EventSettings NONE = new EventSettings(Optional.empty(), false, Optional.empty());

    private static final int AUTHPRIV = 10;
    private static final int LOCAL0 = 16;
    private static final List<String> TLS_KEYS = List.of("trust", "collector-name", "certificate", "key");

    /** A collector, with the facility's code from RFC 5424, section 6.2.1. */
    public record Syslog(Endpoint collector, boolean tcp, int facility, Optional<SyslogTls> tls) {}

    /** A relative path starts at the folder of {@code configFile}. */
    public static EventSettings read(Node section, Path configFile) {
        Mapping events = section.mapping(
                "file", "stderr", "syslog", "transport", "facility", "trust", "collector-name", "certificate", "key");
        for (String key : List.of("transport", "facility")) {
            if (events.get(key).isPresent() && events.get("syslog").isEmpty()) {
                throw events.require(key).problem("'" + key + "' needs 'syslog', the collector's address and port");
            }
        }
        String transport = events.get("transport")
                .map(name -> name.oneOf("transport", List.of("udp", "tcp", "tls"), Function.identity()))
                .orElse("udp");
        boolean secure = transport.equals("tls");
        for (String key : TLS_KEYS) {
            if (events.get(key).isPresent() && !secure) {
                throw events.require(key).problem("'" + key + "' needs 'transport: tls'");
            }
        }
        int facility = events.get("facility")
                .map(name -> name.oneOf("facility", facilities()))
                .orElse(AUTHPRIV);
        return new EventSettings(
                events.get("file").map(name -> Locations.read(name, configFile, "/var/log/cep/events.jsonl")),
                events.get("stderr").map(Node::flag).orElse(false),
                events.get("syslog")
                        .map(address -> address.as(Endpoint::parseReachable))
                        .map(collector -> new Syslog(
                                collector,
                                !transport.equals("udp"),
                                facility,
                                secure ? Optional.of(tls(events, collector, configFile)) : Optional.empty())));
    }

    /** What on this host would keep events from the collector. */
    public Optional<String> problem() {
        return syslog.flatMap(Syslog::tls).flatMap(SyslogTls::problem);
    }

    private static SyslogTls tls(Mapping events, Endpoint collector, Path configFile) {
        Node trust = events.get("trust")
                .orElseThrow(() -> events.require("transport")
                        .problem("TLS needs 'trust', a PEM file with the collector's certificate or its issuer's"));
        boolean named =
                events.get("certificate").isPresent() || events.get("key").isPresent();
        return new SyslogTls(
                Locations.read(trust, configFile, "/etc/cep/collector.crt"),
                events.get("collector-name")
                        .map(EventSettings::hostName)
                        .orElse(collector.address().getHostAddress()),
                named
                        ? Optional.of(new SyslogTls.Credentials(
                                Locations.read(events.require("certificate"), configFile, "/etc/cep/syslog.crt"),
                                Locations.read(events.require("key"), configFile, "/etc/cep/syslog.key")))
                        : Optional.empty());
    }

    private static String hostName(Node node) {
        if (!node.text().matches("[\\p{Alnum}][\\p{Alnum}.-]{0,252}")) {
            throw node.problem(Text.quote(node.text()) + " is not a host name such as siem.example.org");
        }
        return node.text();
    }

    private static Map<String, Integer> facilities() {
        Map<String, Integer> codes = new HashMap<>(Map.of("daemon", 3, "auth", 4, "authpriv", AUTHPRIV, "audit", 13));
        for (int i = 0; i < 8; i++) {
            codes.put("local" + i, LOCAL0 + i);
        }
        return codes;
    }
}
