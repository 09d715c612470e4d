package org.cep.core.directory;

import org.cep.core.wire.Bytes;
import org.cep.core.wire.Label;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/**
 * One of the authority's keys handing over to the next.
 *
 * @param generation that of the successor; the authority's first key has 0
 */
public record Succession(int generation, Identity retired, Identity successor, Bytes signature) {
    /** A CEP that has missed them all must be able to take them all, in one message. */
    public static final int MAX_GENERATION = 128;

    public static Succession sign(int generation, Signer retired, Identity successor) {
        Succession blank = new Succession(generation, retired.identity(), successor, Bytes.EMPTY);
        return new Succession(generation, retired.identity(), successor, retired.sign(blank.toBeSigned()));
    }

    public static Succession read(WireReader in) {
        return new Succession(in.i32(), Identity.read(in), Identity.read(in), in.blob());
    }

    public WireWriter write(WireWriter out) {
        return fields(out).blob(signature);
    }

    byte[] toBeSigned() {
        return fields(Label.SUCCESSION.begin()).toArray();
    }

    private WireWriter fields(WireWriter out) {
        return successor.write(retired.write(out.i32(generation)));
    }
}
