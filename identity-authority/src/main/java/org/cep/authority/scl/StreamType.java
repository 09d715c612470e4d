package org.cep.authority.scl;

import org.cep.core.directory.StreamAddress;
import org.cep.core.frame.EtherType;

/** The two kinds of stream. */
public enum StreamType {
    GOOSE(EtherType.GOOSE),
    SV(EtherType.SV);

    private final int etherType;

    StreamType(int etherType) {
        this.etherType = etherType;
    }

    public static StreamType of(StreamAddress address) {
        return address.etherType() == EtherType.GOOSE ? GOOSE : SV;
    }

    public int etherType() {
        return etherType;
    }
}
