package org.cep.core.crypto;

import org.cep.core.wire.Problem;
import org.jspecify.annotations.Nullable;

/** The verifier's side of one {@link Identification}. */
public final class Verifier {
    private final Identification scheme;
    private final byte[] seed;
    private final byte[] challenge;
    private byte @Nullable [] commitment;

    Verifier(Identification scheme, Encryption.PublicKey key, byte[] seed) {
        this.scheme = scheme;
        this.seed = seed;
        this.challenge = Identification.challenge(key, seed);
    }

    /** Pass 1. */
    public byte[] challenge() {
        return challenge.clone();
    }

    /** Takes pass 2 and returns pass 3. Anyone can commit after seeing that, so a second try is a {@code Problem}. */
    public byte[] open(byte[] commitment) {
        if (this.commitment != null) {
            throw new Problem("the " + scheme + " prover has already committed");
        }
        Lengths.require(commitment, Identification.LENGTH, scheme.name(), "commitment");
        this.commitment = commitment.clone();
        return seed.clone();
    }

    /** Takes pass 4. Returns false for a wrong, malformed or early response. */
    public boolean accepts(byte[] response) {
        return commitment != null
                && response.length == Identification.LENGTH
                && Hashes.equal(commitment, Identification.commitment(response, Identification.message(seed)));
    }
}
