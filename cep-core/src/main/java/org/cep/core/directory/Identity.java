package org.cep.core.directory;

import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.Hashes;
import org.cep.core.wire.BigEndian;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Label;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/** The public key of a CEP or of the authority. */
public record Identity(String algorithm, Bytes publicKey) {
    public static Identity read(WireReader in) {
        return new Identity(in.text(), in.blob());
    }

    public WireWriter write(WireWriter out) {
        return out.text(algorithm).blob(publicKey);
    }

    public Bytes fingerprint() {
        return Bytes.of(Hashes.sha256(write(Label.IDENTITY.begin()).toArray()));
    }

    /** The number by which a CEP that enrols with this key is known from then on. */
    public long cepId() {
        return BigEndian.i64(fingerprint().array(), 0);
    }

    public boolean signed(byte[] message, Bytes signature, Algorithms algorithms) {
        return algorithms
                .signature(algorithm)
                .orElseThrow(() -> new Problem("this release has no signature algorithm " + Text.quote(algorithm)))
                .verifyingKey(publicKey.array())
                .verify(message, signature.array());
    }
}
