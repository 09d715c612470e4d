package org.cep.core.keying;

import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/** What a key may protect, among the frames from its owner's devices. */
public sealed interface Scope {
    Scope GROUP = new Group();

    WireWriter write(WireWriter out);

    static Scope read(WireReader in) {
        return switch (in.u8()) {
            case 1 -> GROUP;
            case 2 -> new Pair(in.i64());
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

    /** Frames to the devices of one other CEP. */
    record Pair(long holder) implements Scope {
        @Override
        public WireWriter write(WireWriter out) {
            return out.u8(2).i64(holder);
        }
    }
}
