package org.cep.core.directory;

import java.util.List;
import org.cep.core.crypto.Hashes;
import org.cep.core.wire.BigEndian;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Label;
import org.cep.core.wire.Problem;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/**
 * Who may publish one stream and who may receive it. Publisher and subscribers are IEDs, which may have no CEP yet.
 *
 * @param name what the operator calls it, such as IED/LD/controlBlock
 * @param reference its gocbRef or svID, or empty; no other publisher may use it, and it tells apart streams that share an address
 * @param pairwise whether each subscriber has a tag of its own even where they are more than 32, up to 128
 * @param algorithm the frame algorithm, or empty for the publisher's own choice
 */
public record StreamPolicy(
        String name,
        StreamAddress address,
        String reference,
        String publisher,
        List<String> subscribers,
        Stage stage,
        boolean pairwise,
        String algorithm) {
    public static final int MAX_SUBSCRIBERS = 4096;

    public StreamPolicy {
        subscribers = subscribers.stream().distinct().sorted().toList();
        if (subscribers.size() > MAX_SUBSCRIBERS) {
            throw new Problem(
                    name + " has " + subscribers.size() + " subscribers, and the limit is " + MAX_SUBSCRIBERS);
        }
    }

    /** Stays the same for as long as the stream's frames look the same. */
    public long id() {
        return BigEndian.i64(
                Hashes.sha256(
                        address.write(Label.STREAM.begin()).text(reference).toArray()),
                0);
    }

    public StreamPolicy withStage(Stage newStage) {
        return new StreamPolicy(name, address, reference, publisher, subscribers, newStage, pairwise, algorithm);
    }

    static StreamPolicy read(WireReader in) {
        return new StreamPolicy(
                in.text(),
                StreamAddress.read(in),
                in.text(),
                in.text(),
                in.list(MAX_SUBSCRIBERS, WireReader::text),
                Stage.read(in),
                in.u8() != 0,
                in.text());
    }

    Bytes encode() {
        return address.write(new WireWriter().text(name))
                .text(reference)
                .text(publisher)
                .list(subscribers, WireWriter::text)
                .text(stage.toString())
                .u8(pairwise ? 1 : 0)
                .text(algorithm)
                .toBytes();
    }
}
