package org.cep.appliance.evidence;

import java.util.List;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Bytes;

/**
 * A frame key that a CEP signed for, and what the authority said of that CEP.
 *
 * @param serial of the directory that says so
 */
record AttestedKey(
        Sender sender, List<MacAddress> devices, long serial, SignatureScheme scheme, Bytes verificationKey) {
    /** A CEP. The cepId tells it from any other of that name. */
    record Sender(String name, long cepId, String bus) {}
}
