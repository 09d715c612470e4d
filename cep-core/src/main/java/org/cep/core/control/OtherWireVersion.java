package org.cep.core.control;

import org.cep.core.wire.Problem;

/** The other end of a connection says that it speaks another version of the protocol. */
public final class OtherWireVersion extends Problem {
    private final int version;

    OtherWireVersion(int version) {
        super("it speaks wire version " + version + ", and this release speaks version " + Message.VERSION);
        this.version = version;
    }

    public int version() {
        return version;
    }
}
