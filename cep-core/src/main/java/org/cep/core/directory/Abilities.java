package org.cep.core.directory;

import org.cep.core.wire.Bytes;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/**
 * What a CEP says of itself in its binding. The authority needs the lists to tell whom a withdrawal would strand.
 *
 * @param choices what it would use, in order of preference
 * @param accepts what it lets its peers use
 * @param rollCall the public key with which it answers a roll call
 */
public record Abilities(Suite choices, Suite accepts, Identity rollCall) {
    public static final Abilities UNSTATED = new Abilities(Suite.EMPTY, Suite.EMPTY, new Identity("", Bytes.EMPTY));

    /** Every CEP of the bus keeps a copy, so one must not be able to fill the directory. */
    private static final int MAX_BYTES = 4096;

    public static Abilities read(WireReader in) {
        Abilities abilities = new Abilities(Suite.read(in), Suite.read(in), Identity.read(in));
        if (abilities.write(new WireWriter()).toArray().length > MAX_BYTES) {
            throw in.malformed("has abilities of more than " + MAX_BYTES + " bytes");
        }
        return abilities;
    }

    public WireWriter write(WireWriter out) {
        return rollCall.write(accepts.write(choices.write(out)));
    }
}
