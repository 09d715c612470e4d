package org.cep.core.crypto;

import java.security.SecureRandom;

/** A KEM that can also prove who encapsulated (RFC 9180, section 4). Its private keys must be its own. */
interface AuthKem extends Kem {
    Encapsulation authEncapsulate(byte[] publicKey, PrivateKey sender, SecureRandom random);

    Secret authDecapsulate(PrivateKey receiver, byte[] enc, byte[] senderPublicKey);
}
