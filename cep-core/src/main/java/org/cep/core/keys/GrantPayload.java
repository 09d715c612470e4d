package org.cep.core.keys;

import java.util.List;
import org.cep.core.control.Message;
import org.cep.core.envelope.KeySecrets;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/**
 * The plaintext of a grant.
 *
 * @param keys those that the subscriber's offer showed it to lack
 * @param inUse the ids of all that it should hold
 * @param floor the publisher's next unused counter
 * @param stamp the publisher's clock now
 * @param offerStamp its clock when the offer came
 */
public record GrantPayload(List<Key> keys, List<Integer> inUse, long floor, long stamp, long offerStamp) {
    /** A granted key. */
    public record Key(KeyStatement statement, KeySecrets secrets) {}

    public static GrantPayload decode(byte[] bytes) {
        return WireReader.whole(
                bytes,
                "a grant",
                in -> new GrantPayload(
                        in.list(Message.MAX_KEYS, item -> new Key(KeyStatement.read(item), KeySecrets.read(item))),
                        in.list(Message.MAX_KEYS, WireReader::i32),
                        in.u48(),
                        in.u48(),
                        in.u48()));
    }

    /** The caller erases the bytes. */
    public byte[] encode() {
        WireWriter out = new WireWriter()
                .list(keys, (item, key) -> key.secrets.write(key.statement.write(item)))
                .list(inUse, WireWriter::i32)
                .u48(floor)
                .u48(stamp)
                .u48(offerStamp);
        byte[] bytes = out.toArray();
        out.erase();
        return bytes;
    }

    public void erase() {
        keys.forEach(key -> key.secrets.erase());
    }
}
