package org.cep.core.keying;

import java.util.List;
import org.cep.core.control.Message;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.Secret;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/**
 * The plaintext of a grant: every key that the holder should have, older first within each scope, and the unicast
 * frames that were waiting for one of them.
 */
public record GrantPayload(List<Key> keys, List<Bytes> frames) {
    /**
     * A granted key.
     *
     * @param floor its next unused counter
     * @param exclusive whether its stream is no longer sent under any other kind of key
     */
    public record Key(KeyStatement statement, Secret secret, long floor, boolean exclusive) {}

    public static GrantPayload decode(byte[] bytes) {
        return WireReader.whole(
                bytes,
                "a grant",
                in -> new GrantPayload(
                        in.list(
                                Message.MAX_KEYS,
                                item -> new Key(
                                        KeyStatement.read(item),
                                        Secret.copyOf(item.fixed(FrameAlgorithm.KEY_LENGTH)
                                                .array()),
                                        item.i64(),
                                        item.u8() != 0)),
                        in.list(Waiting.CAPACITY, WireReader::blob)));
    }

    byte[] encode() {
        return new WireWriter()
                .list(
                        keys,
                        (item, key) -> key.statement
                                .write(item)
                                .fixed(key.secret.reveal())
                                .i64(key.floor)
                                .u8(key.exclusive ? 1 : 0))
                .list(frames, WireWriter::blob)
                .toArray();
    }
}
