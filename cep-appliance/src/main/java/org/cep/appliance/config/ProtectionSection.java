package org.cep.appliance.config;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.cep.appliance.cipher.HostCiphers;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.Psk;
import org.cep.core.plan.Protection;
import org.cep.host.config.ProtectionChoices;
import org.cep.host.yaml.Locations;
import org.cep.host.yaml.Mapping;
import org.cep.host.yaml.Node;
import org.cep.host.yaml.Spelling;

/** Reads what only the host can judge of {@code protection}: whether its processor is fit, and the site key. */
final class ProtectionSection {

    private ProtectionSection() {}

    static Protection read(Node node, HostCiphers host, Path file) {
        Mapping settings = ProtectionChoices.settings(node);
        Node accepted = settings.section("accept");
        requireSafeOn(host, settings.section("algorithm"));
        requireSafeOn(host, accepted.peek("algorithm").orElse(accepted));
        return ProtectionChoices.read(settings, host.table())
                .withDefaults(host.table(), settings.get("psk-file").map(path -> siteKey(path, file)));
    }

    private static void requireSafeOn(HostCiphers host, Node names) {
        for (Node name : names.isMapping() ? List.<Node>of() : names.items()) {
            for (FrameAlgorithm row : Algorithms.standard().frames()) {
                Optional<String> why = host.refusal(row);
                if (why.isPresent() && Spelling.same(row.name(), name.text())) {
                    throw name.problem(row.name() + " is refused on this processor: " + why.get() + "; choose "
                            + host.table().frameOrEquivalent(row.name()).orElseThrow());
                }
            }
        }
    }

    private static Psk siteKey(Node node, Path configFile) {
        if (node.text().matches("(0x)?\\p{XDigit}{32,}")) {
            throw node.problem("'psk-file' takes the path of a file, not the key itself");
        }
        Path file = Locations.read(node, configFile, "/etc/cep/site.key");
        return node.as(_ -> PskFile.read(file));
    }
}
