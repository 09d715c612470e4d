package org.cep.core.control;

import java.util.List;
import java.util.function.BiFunction;
import org.cep.core.control.Message.Beat;
import org.cep.core.crypto.Hashes;
import org.cep.core.crypto.Secret;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Label;
import org.cep.core.wire.Problem;
import org.cep.core.wire.WireWriter;

/** Makes and checks the beats of one connection. They are authenticated, so silence cannot be covered up. */
public final class Heartbeat {
    private final Secret key;
    private final boolean dialed;
    private long sent;
    private long received;

    /**
     * @param exporter the exporter of the connection's first HPKE context
     * @param dialed whether this end made the connection
     */
    public Heartbeat(BiFunction<byte[], Integer, Secret> exporter, boolean dialed) {
        this.key = exporter.apply(Label.HEARTBEAT_KEY.begin().toArray(), Hashes.LENGTH);
        this.dialed = dialed;
    }

    public Beat next(long directorySerial, List<Integer> keyIds) {
        return new Beat(directorySerial, keyIds, Bytes.of(tag(dialed, sent++, directorySerial, keyIds)));
    }

    public void verify(Beat beat) {
        if (!Hashes.equal(beat.tag().array(), tag(!dialed, received++, beat.directorySerial(), beat.keyIds()))) {
            throw new Problem("a heartbeat was forged, replayed or lost");
        }
    }

    private byte[] tag(boolean fromDialer, long sequence, long directorySerial, List<Integer> keyIds) {
        WireWriter out =
                Label.HEARTBEAT.begin().u8(fromDialer ? 1 : 0).i64(sequence).i64(directorySerial);
        return Hashes.hmacSha256(key, out.list(keyIds, WireWriter::i32).toArray());
    }
}
