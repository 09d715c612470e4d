package org.cep.authority.store;

import java.nio.file.Path;
import java.util.Optional;
import org.cep.core.wire.Endpoint;
import org.cep.host.yaml.Locations;
import org.cep.host.yaml.Mapping;
import org.cep.host.yaml.Node;

/**
 * The {@code web} section of {@code authority.yaml}.
 *
 * @param listen empty if the operator has chosen no address
 * @param pem present if the page is served over TLS, and so demands a login
 * @param token whether the page demands the access token where it demands no login
 */
public record WebSettings(boolean enabled, Optional<Endpoint> listen, Optional<Pem> pem, boolean token) {
    public static final WebSettings DEFAULT = new WebSettings(true, Optional.empty(), Optional.empty(), true);

    /** The files of a certificate chain and its key. */
    public record Pem(Path certificate, Path key) {}

    static WebSettings read(Node section, Path file) {
        Mapping web = section.mapping("enabled", "listen", "certificate", "key", "token");
        Optional<Endpoint> listen = web.get("listen").map(address -> address.as(Endpoint::parse));
        Optional<Pem> pem = web.get("certificate")
                .or(() -> web.get("key"))
                .map(_ -> new Pem(
                        Locations.read(web.require("certificate"), file, "page.crt"),
                        Locations.read(web.require("key"), file, "page.key")));
        if (pem.isEmpty()
                && listen.filter(at -> !at.address().isLoopbackAddress()).isPresent()) {
            throw web.require("listen")
                    .problem("away from loopback the page demands TLS and a login: set"
                            + " 'certificate' and 'key' here, and run cep-authority login NAME");
        }
        return new WebSettings(
                web.get("enabled").map(Node::flag).orElse(true),
                listen,
                pem,
                web.get("token").map(Node::flag).orElse(true));
    }

    public boolean needsToken() {
        return token && pem.isEmpty();
    }
}
