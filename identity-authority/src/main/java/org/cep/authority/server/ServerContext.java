package org.cep.authority.server;

import java.security.SecureRandom;
import java.util.function.Consumer;
import org.cep.authority.registry.Registrar;
import org.cep.core.crypto.Algorithms;
import org.cep.core.directory.Abilities;
import org.cep.core.directory.Identity;
import org.cep.core.directory.Suite;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** What a {@link CepConnection} works with. The registrar and the refusals are only for work on the queue. */
record ServerContext(
        DatabaseQueue queue,
        Registrar registrar,
        Amendments amendments,
        Clones clones,
        StreamClaims claims,
        RefusalLog refusals,
        Handovers handovers,
        Algorithms algorithms,
        SecureRandom random,
        Consumer<String> log) {
    /** Throws a {@code Problem} unless these keys are fit for a binding. */
    void vet(Identity identity, Abilities abilities) {
        if (!Suite.names(algorithms.signatures()).contains(identity.algorithm())) {
            throw new Problem(Text.quote(identity.algorithm()) + " is no identity algorithm for a CEP");
        }
        Identity rollCall = abilities.rollCall();
        algorithms
                .identification(rollCall.algorithm())
                .ifPresent(scheme -> scheme.checkPublicKey(rollCall.publicKey().array()));
    }
}
