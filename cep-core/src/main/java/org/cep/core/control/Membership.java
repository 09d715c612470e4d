package org.cep.core.control;

import java.util.List;
import org.cep.core.directory.Identity;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/** What a CEP keeps from its enrolment, beside its private key and the directory. */
public record Membership(String name, long cepId, String bus, Identity authority, List<Endpoint> authorityEndpoints) {
    private static final int VERSION = 1;

    public static Membership decode(byte[] stored) {
        return WireReader.whole(stored, "the enrolment", in -> {
            in.version(VERSION);
            return new Membership(
                    in.text(),
                    in.i64(),
                    in.text(),
                    Identity.read(in),
                    in.list(Token.MAX_ENDPOINTS, item -> Endpoint.parse(item.text())));
        });
    }

    public byte[] encode() {
        return authority
                .write(new WireWriter().u8(VERSION).text(name).i64(cepId).text(bus))
                .list(authorityEndpoints, (item, endpoint) -> item.text(endpoint.toString()))
                .toArray();
    }
}
