package org.cep.core.directory;

import org.cep.core.crypto.Hashes;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/**
 * A stream that belongs to the CEP which first reported sending it. It says who may publish, and nothing of who receives.
 *
 * @param cep that CEP's name, so that a spare inherits the stream
 */
public record LearnedStream(Publication seen, String cep) {
    public static final int MAX_PER_CEP = 256;
    public static final int MAX_PER_BUS = 8192;

    /** Stands for the device until the CEP to which the operator gave the stream has sent it. No binding can have it. */
    public static final MacAddress NO_DEVICE = new MacAddress(0xFFFF_FFFF_FFFFL);

    public StreamName name() {
        return seen.name();
    }

    static LearnedStream read(WireReader in) {
        return new LearnedStream(Publication.read(in), Names.check(in.text()));
    }

    Bytes encode() {
        return seen.write(new WireWriter()).text(cep).toBytes();
    }

    /** The same for every entry of this name. */
    String key() {
        return Bytes.of(Hashes.sha256(
                        new WireWriter().i64(name().scope()).blob(seen.text()).toArray()))
                .toString();
    }
}
