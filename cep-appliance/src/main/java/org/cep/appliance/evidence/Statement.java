package org.cep.appliance.evidence;

import org.cep.core.crypto.Hashes;
import org.cep.core.keys.KeyStatement;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/** A key statement as it is stored, with the unit that signed it and the digest of a directory that binds that unit. */
record Statement(long owner, KeyStatement key, Bytes directory) {
    private static final int VERSION = 1;

    static Statement decode(byte[] stored) {
        return WireReader.whole(stored, "the key statement", in -> {
            in.version(VERSION);
            return new Statement(in.i64(), KeyStatement.read(in), in.fixed(Hashes.LENGTH));
        });
    }

    byte[] encode() {
        return key.write(new WireWriter().u8(VERSION).i64(owner))
                .fixed(directory.array())
                .toArray();
    }
}
