package org.cep.core.plan;

import org.cep.core.directory.StreamAddress;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/** What a key is made for. A frame's subscriber tags prove its publisher, so no subscriber needs to enforce this. */
public sealed interface Scope {
    Scope GROUP = new Group();

    WireWriter write(WireWriter out);

    static Scope read(WireReader in) {
        return switch (in.u8()) {
            case 1 -> GROUP;
            case 2 -> new Pair(in.i64(), false);
            case 3 -> new OneStream(in.i64(), StreamAddress.read(in));
            case 4 -> new StoredCopy(in.i64(), StreamAddress.read(in), in.i64());
            case 5 -> new Pair(in.i64(), true);
            default -> throw in.malformed("has a key scope that this release does not know");
        };
    }

    /** Frames to multicast and broadcast addresses. */
    record Group() implements Scope {
        @Override
        public WireWriter write(WireWriter out) {
            return out.u8(1);
        }
    }

    /** Frames to the devices of one other CEP, and perhaps of its partner on LAN B, which then holds the key too. */
    record Pair(long cepId, boolean withPartner) implements Scope {
        @Override
        public WireWriter write(WireWriter out) {
            return out.u8(withPartner ? 5 : 2).i64(cepId);
        }
    }

    /** A stream that has its own algorithm, or is kept secret from those who do not subscribe to it. */
    record OneStream(long stream, StreamAddress address) implements Scope {
        @Override
        public WireWriter write(WireWriter out) {
            return address.write(out.u8(3).i64(stream));
        }
    }

    /** One subscriber's copy of a stream. No key has this scope, but signed statements in stored evidence may. */
    record StoredCopy(long stream, StreamAddress address, long cepId) implements Scope {
        @Override
        public WireWriter write(WireWriter out) {
            return address.write(out.u8(4).i64(stream)).i64(cepId);
        }
    }
}
