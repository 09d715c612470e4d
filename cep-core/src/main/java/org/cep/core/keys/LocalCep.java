package org.cep.core.keys;

import java.security.SecureRandom;
import org.cep.core.control.Membership;
import org.cep.core.control.Message;
import org.cep.core.crypto.Algorithms;
import org.cep.core.directory.Signer;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Endpoint;

/**
 * Who this process is, and what it works with.
 *
 * @param boot drawn afresh at each start, so that peers notice a restart
 */
public record LocalCep(
        Membership membership,
        Credentials credentials,
        Endpoint control,
        Algorithms algorithms,
        SecureRandom random,
        long boot) {
    public LocalCep(
            Membership membership,
            Signer signer,
            Endpoint control,
            Algorithms algorithms,
            SecureRandom random,
            long boot) {
        this(membership, new Credentials(signer), control, algorithms, random, boot);
    }

    public long cepId() {
        return membership.cepId();
    }

    public Signer signer() {
        return credentials.current();
    }

    public Bytes nonce() {
        return Bytes.random(Message.NONCE_LENGTH, random);
    }
}
