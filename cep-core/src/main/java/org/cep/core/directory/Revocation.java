package org.cep.core.directory;

import org.cep.core.wire.Bytes;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/** What is remembered for ever of a CEP that was revoked or replaced. */
public record Revocation(String name, long cepId, Role role) {
    public static Revocation of(Binding binding) {
        return new Revocation(binding.name(), binding.cepId(), binding.role());
    }

    static Revocation read(WireReader in) {
        return new Revocation(Names.check(in.text()), in.i64(), Role.read(in));
    }

    Bytes encode() {
        return role.write(new WireWriter().text(name).i64(cepId)).toBytes();
    }
}
