package org.cep.core.keys;

import org.cep.core.crypto.Algorithms;
import org.cep.core.directory.Binding;
import org.cep.core.plan.Scope;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Label;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/**
 * What may be known in public about a traffic key. Under a per-frame signature its publisher signs it, so that a third
 * party can tie signed frames to that CEP; otherwise the last two fields are empty.
 */
public record KeyStatement(int keyId, Scope scope, String algorithm, Bytes verificationKey, Bytes signature) {
    public static KeyStatement read(WireReader in) {
        return new KeyStatement(in.i32(), Scope.read(in), in.text(), in.blob(), in.blob());
    }

    public WireWriter write(WireWriter out) {
        return fields(out).blob(signature);
    }

    KeyStatement signedBy(LocalCep publisher) {
        return new KeyStatement(
                keyId, scope, algorithm, verificationKey, publisher.signer().sign(toBeSigned(publisher.cepId())));
    }

    public boolean isSignedBy(Binding publisher, Algorithms algorithms) {
        return publisher.identity().signed(toBeSigned(publisher.cepId()), signature, algorithms);
    }

    private byte[] toBeSigned(long publisher) {
        return fields(Label.KEY_STATEMENT.begin().i64(publisher)).toArray();
    }

    private WireWriter fields(WireWriter out) {
        return scope.write(out.i32(keyId)).text(algorithm).blob(verificationKey);
    }
}
