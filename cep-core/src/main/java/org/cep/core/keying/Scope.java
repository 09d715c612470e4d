package org.cep.core.keying;

import org.cep.core.directory.StreamAddress;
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
            case 3 -> new Shared(in.i64(), StreamAddress.read(in));
            case 4 -> new Copy(in.i64(), StreamAddress.read(in), in.i64());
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

    /** One stream of the policy. It carries the address, so a holder can enforce it with any directory. */
    sealed interface OfStream extends Scope {
        long stream();

        StreamAddress address();
    }

    /** A stream, for all of its subscribers. */
    record Shared(long stream, StreamAddress address) implements OfStream {
        @Override
        public WireWriter write(WireWriter out) {
            return address.write(out.u8(3).i64(stream));
        }
    }

    /** One subscriber's copy of a pairwise stream. */
    record Copy(long stream, StreamAddress address, long holder) implements OfStream {
        @Override
        public WireWriter write(WireWriter out) {
            return address.write(out.u8(4).i64(stream)).i64(holder);
        }
    }
}
