package org.cep.core.control;

import java.security.SecureRandom;
import java.util.Optional;
import org.cep.core.control.Message.RollCall;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.Identification;
import org.cep.core.crypto.Prover;
import org.cep.core.directory.Abilities;
import org.cep.core.directory.Identity;
import org.cep.core.directory.Signer;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Problem;
import org.jspecify.annotations.Nullable;

/** A CEP's side of the authority's roll calls. */
public final class RollCallProver {
    private final Signer signer;
    private final Algorithms algorithms;
    private final SecureRandom random;
    private @Nullable Prover prover;

    public RollCallProver(Signer signer, Algorithms algorithms, SecureRandom random) {
        this.signer = signer;
        this.algorithms = algorithms;
        this.random = random;
    }

    /** The roll-call key that goes with this identity key, at the same security level. */
    public static Identity publicKey(Signer signer, Algorithms algorithms) {
        return scheme(signer, algorithms)
                .map(scheme -> new Identity(
                        scheme.name(),
                        Bytes.of(scheme.keyPair(signer.rollCallSeed()).publicKey())))
                .orElse(Abilities.UNSTATED.rollCall());
    }

    public RollCall answer(RollCall call) {
        Prover committed = prover;
        prover = null;
        if (call.pass() == 1) {
            prover = scheme(signer, algorithms)
                    .orElseThrow(call::unexpected)
                    .keyPair(signer.rollCallSeed())
                    .prover(call.content().array(), random);
            return new RollCall(2, Bytes.of(prover.commitment()));
        }
        if (call.pass() != 3 || committed == null) {
            throw call.unexpected();
        }
        try {
            return new RollCall(4, Bytes.of(committed.respond(call.content().array())));
        } catch (Problem dishonest) {
            // The connection goes on: nothing may depend on a roll call.
            return new RollCall(4, Bytes.EMPTY);
        }
    }

    private static Optional<Identification> scheme(Signer signer, Algorithms algorithms) {
        return algorithms.signature(signer.identity().algorithm()).flatMap(algorithms::identificationFor);
    }
}
