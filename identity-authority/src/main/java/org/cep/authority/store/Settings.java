package org.cep.authority.store;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.cep.core.control.Token;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Problem;
import org.cep.host.log.EventSettings;
import org.cep.host.yaml.Mapping;
import org.cep.host.yaml.Yaml;

/** The contents of {@code authority.yaml}. */
public record Settings(
        List<Endpoint> listen,
        WebSettings web,
        Optional<Endpoint> metrics,
        EventSettings events,
        Optional<SnmpSettings> snmp) {
    private static final int VERSION = 1;

    public Settings {
        if (listen.size() > Token.MAX_ENDPOINTS || Set.copyOf(listen).size() < listen.size()) {
            throw new Problem("give up to " + Token.MAX_ENDPOINTS + " addresses to listen on, each once");
        }
    }

    /** What a new authority starts with. */
    public Settings(List<Endpoint> listen) {
        this(listen, WebSettings.DEFAULT, Optional.empty(), EventSettings.NONE, Optional.empty());
    }

    public static Settings read(Path file) {
        Mapping settings = Yaml.read(file).mapping("version", "listen", "web", "metrics", "events", "snmp");
        settings.get("version").ifPresent(version -> version.integer(VERSION, VERSION));
        return new Settings(
                settings.require("listen").oneOrMore(Token.MAX_ENDPOINTS).stream()
                        .map(item -> item.as(Endpoint::parseReachable))
                        .distinct()
                        .toList(),
                WebSettings.read(settings.section("web"), file),
                settings.section("metrics").mapping("listen").get("listen").map(address -> address.as(Endpoint::parse)),
                EventSettings.read(settings.section("events"), file),
                SnmpSettings.read(settings.section("snmp")));
    }

    byte[] encode() {
        return listen.stream()
                .map(endpoint -> "  - '" + endpoint + "'\n")
                .collect(Collectors.joining(
                        "",
                        "version: " + VERSION + "\n# Tokens carry these addresses, and CEPs keep them.\nlisten:\n",
                        ""))
                .getBytes(StandardCharsets.UTF_8);
    }
}
