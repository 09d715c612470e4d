package org.cep.core.keying;

import org.cep.core.crypto.Algorithms;
import org.cep.core.directory.Binding;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Label;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/**
 * What may be known in public about a traffic key. Under a per-frame signature the owner signs it, so that a third
 * party can tie signed frames to the owner; otherwise the last two fields are empty.
 */
public record KeyStatement(int keyId, Scope scope, String algorithm, Bytes verificationKey, Bytes signature) {
    public static KeyStatement read(WireReader in) {
        return new KeyStatement(in.i32(), Scope.read(in), in.text(), in.blob(), in.blob());
    }

    public WireWriter write(WireWriter out) {
        return fields(out).blob(signature);
    }

    KeyStatement signedBy(LocalCep owner) {
        return new KeyStatement(
                keyId, scope, algorithm, verificationKey, owner.signer().sign(toBeSigned(owner.cepId())));
    }

    public boolean isSignedBy(Binding owner, Algorithms algorithms) {
        return owner.identity().signed(toBeSigned(owner.cepId()), signature, algorithms);
    }

    private byte[] toBeSigned(long owner) {
        return fields(Label.KEY_STATEMENT.begin().i64(owner)).toArray();
    }

    private WireWriter fields(WireWriter out) {
        return scope.write(out.i32(keyId)).text(algorithm).blob(verificationKey);
    }
}
