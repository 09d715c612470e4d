package org.cep.core.directory;

import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.Hashes;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Label;
import org.cep.core.wire.Problem;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/**
 * The authority's signature on a directory. It is small, and is checked before the directory itself is taken in.
 *
 * @param generation which of the authority's keys signed it
 * @param length the size of the directory's entries in bytes
 */
public record Announcement(String bus, long serial, int generation, int length, Bytes digest, Bytes signature) {
    static Announcement sign(Directory directory, Signer authority) {
        Announcement blank = new Announcement(
                directory.bus(),
                directory.serial(),
                directory.successions().size(),
                directory.length(),
                directory.digest(),
                Bytes.EMPTY);
        return new Announcement(
                blank.bus,
                blank.serial,
                blank.generation,
                blank.length,
                blank.digest,
                authority.sign(blank.toBeSigned()));
    }

    public static Announcement read(WireReader in) {
        return new Announcement(
                Names.check(in.text()), in.i64(), in.i32(), in.i32(), in.fixed(Hashes.LENGTH), in.blob());
    }

    public WireWriter write(WireWriter out) {
        return fields(out).blob(signature);
    }

    public void verify(AuthorityKey key, Algorithms algorithms) {
        if (generation != key.generation() || !key.identity().signed(toBeSigned(), signature, algorithms)) {
            throw new Problem("directory " + serial + " of bus " + bus + " is not signed by our authority");
        }
    }

    private byte[] toBeSigned() {
        return fields(Label.ANNOUNCEMENT.begin()).toArray();
    }

    private WireWriter fields(WireWriter out) {
        return out.text(bus).i64(serial).i32(generation).i32(length).fixed(digest.array());
    }
}
