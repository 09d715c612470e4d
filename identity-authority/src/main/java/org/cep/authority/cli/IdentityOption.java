package org.cep.authority.cli;

import java.util.List;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.directory.Suite;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.yaml.Spelling;

/** Chooses the algorithm of the authority's own key. */
final class IdentityOption {
    private IdentityOption() {}

    static SignatureScheme named(String name) {
        List<SignatureScheme> schemes = Algorithms.standard().authoritySignatures();
        return schemes.stream()
                .filter(scheme -> scheme.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new Problem("unknown signature algorithm " + Text.quote(name) + "; "
                        + Spelling.suggest(name, Suite.names(schemes))));
    }
}
