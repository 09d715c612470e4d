package org.cep.core.directory;

import java.util.Map;
import org.cep.core.crypto.Algorithms;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/** A directory with the announcement that matches it. */
public record SignedDirectory(Announcement announcement, Directory directory) {
    private static final int VERSION = 1;

    public static SignedDirectory sign(Directory directory, Signer authority) {
        return new SignedDirectory(Announcement.sign(directory, authority), directory);
    }

    /** Reads the stored form, and checks its signature by this key of the authority or a successor. */
    public static SignedDirectory decode(byte[] stored, Identity authority, Algorithms algorithms) {
        Delta whole = WireReader.whole(stored, "the directory", in -> {
            in.version(VERSION);
            return Delta.read(in);
        });
        SignedDirectory signed = whole.applyTo(Map.of());
        whole.announcement()
                .verify(AuthorityKey.trace(authority, signed.directory.successions(), algorithms), algorithms);
        return signed;
    }

    public byte[] encode() {
        return Delta.whole(this).write(new WireWriter().u8(VERSION)).toArray();
    }

    public long serial() {
        return directory.serial();
    }

    public Bytes digest() {
        return announcement.digest();
    }
}
