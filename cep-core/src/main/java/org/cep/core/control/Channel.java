package org.cep.core.control;

import java.util.Arrays;
import java.util.function.BiFunction;
import org.cep.core.crypto.Hashes;
import org.cep.core.crypto.Hmac;
import org.cep.core.crypto.Secret;
import org.cep.core.wire.Label;
import org.cep.core.wire.Link;
import org.cep.core.wire.Problem;
import org.cep.core.wire.WireWriter;
import org.jspecify.annotations.Nullable;

/**
 * A control connection on which, once a handshake has given it a key, every message is authenticated and counted. One
 * that is lost, added or moved then ends the connection.
 *
 * <pre>
 * | type 4 | tag (32) | message |
 * </pre>
 */
public final class Channel implements Link {
    private static final int COUNTED = 4;
    private static final int START = 1 + Hashes.LENGTH;

    private final Link link;
    private final boolean dialed;
    private @Nullable Hmac mac;
    private long sent;
    private long received;

    /** @param dialed whether this end made the connection */
    public Channel(Link link, boolean dialed) {
        this.link = link;
        this.dialed = dialed;
    }

    /** Counts what is sent from here on. Only the exporter of the connection's first HPKE context has any effect. */
    public void protect(BiFunction<byte[], Integer, Secret> exporter) {
        if (mac == null) {
            Secret key = exporter.apply(Label.SESSION_KEY.begin().toArray(), Hashes.LENGTH);
            mac = new Hmac(key);
            key.erase();
        }
    }

    /** Until the other end's first counted message, those that belong to a handshake or a directory may come bare. */
    public Message receive(byte[] bytes) {
        Message message = Message.decode(content(bytes));
        if (!isCounted(bytes) && (received > 0 || message instanceof Message.OnlyCounted)) {
            throw message.unexpected();
        }
        return message;
    }

    /** The message in these bytes, still encoded. If it is counted, its tag has been checked. */
    public byte[] content(byte[] bytes) {
        if (!isCounted(bytes)) {
            return bytes;
        }
        byte[] content = Arrays.copyOfRange(bytes, START, bytes.length);
        if (mac == null || !Hashes.equal(tag(mac, !dialed, received++, content), Arrays.copyOfRange(bytes, 1, START))) {
            throw new Problem("a control message was forged, replayed or lost");
        }
        return content;
    }

    public void send(Message message) {
        send(message.encode());
    }

    @Override
    public void send(byte[] message) {
        if (mac == null) {
            link.send(message);
        } else {
            link.send(
                    new WireWriter()
                            .u8(COUNTED)
                            .fixed(tag(mac, dialed, sent++, message))
                            .toArray(),
                    message);
        }
    }

    @Override
    public void allow(int bytes) {
        link.allow(START + bytes);
    }

    @Override
    public void trust() {
        link.trust();
    }

    @Override
    public void close() {
        link.close();
        ended();
    }

    /** Erases the key of a connection that has ended. */
    public void ended() {
        if (mac != null) {
            mac.erase();
            mac = null;
        }
    }

    private static boolean isCounted(byte[] bytes) {
        return bytes.length > START && bytes[0] == COUNTED;
    }

    private static byte[] tag(Hmac mac, boolean fromDialer, long count, byte[] message) {
        byte[] place =
                Label.SESSION_MESSAGE.begin().u8(fromDialer ? 1 : 0).i64(count).toArray();
        return mac.update(place, place.length).update(message, message.length).finish();
    }
}
