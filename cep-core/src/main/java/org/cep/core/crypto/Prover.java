package org.cep.core.crypto;

import org.cep.core.wire.Problem;

/** The prover's side of one {@link Identification}. It holds neither the private key nor the decrypted message. */
public final class Prover {
    private final Identification scheme;
    private final Encryption.PublicKey key;
    private final byte[] challenge;
    private final byte[] commitment;
    private final byte[] response;
    private boolean opened;

    Prover(Identification scheme, Encryption.PublicKey key, byte[] challenge, byte[] commitment, byte[] response) {
        this.scheme = scheme;
        this.key = key;
        this.challenge = challenge;
        this.commitment = commitment;
        this.response = response;
    }

    /** Pass 2. */
    public byte[] commitment() {
        return commitment.clone();
    }

    /**
     * Takes pass 3, once, and returns pass 4. A challenge that the opening does not yield is a {@code Problem}: the
     * response would tell the verifier how a ciphertext of its own design decrypts.
     */
    public byte[] respond(byte[] opening) {
        if (opened) {
            throw new Problem("the " + scheme + " challenge was already opened");
        }
        opened = true;
        Lengths.require(opening, Identification.LENGTH, scheme.name(), "opening");
        if (!Hashes.equal(challenge, Identification.challenge(key, opening))) {
            throw new Problem("the " + scheme + " challenge was not honestly made for this key");
        }
        return response.clone();
    }
}
