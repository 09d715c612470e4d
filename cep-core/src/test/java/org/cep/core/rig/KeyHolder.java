package org.cep.core.rig;

import java.util.List;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.DigestPrf;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.FrameCipher;
import org.cep.core.crypto.Hashes;
import org.cep.core.crypto.Secret;
import org.cep.core.envelope.KeySecrets;
import org.cep.core.envelope.OpeningKey;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.frame.Packets;
import org.cep.core.frame.StreamHeader;
import org.cep.core.table.Source;
import org.cep.core.wire.BigEndian;
import org.cep.core.wire.Label;
import org.cep.core.wire.WireWriter;

/**
 * Has all that one subscriber's CEP holds of a key, and puts the best tags that it can on whatever it likes. It follows
 * docs/protocol.md, not the sealer.
 */
public final class KeyHolder {
    public static final int FORM = 3;
    public static final int PIECE = 4;
    public static final int TAG_COUNT = 5;
    public static final int KEY_ID = 6;
    public static final int COUNTER = 10;
    public static final int STAMP = 16;
    public static final int LENGTH = 22;
    public static final int TAGS = 24;
    public static final int SHARED_TAGS = 0x40;

    private final FrameAlgorithm algorithm;
    private final KeySecrets secrets;

    /** Takes the key of this envelope out of the subscriber's memory. */
    public KeyHolder(Cep subscriber, byte[] envelope) {
        this(held(subscriber, Packets.view(envelope).source()).stream()
                .filter(key -> key.id() == Frames.keyId(envelope))
                .findFirst()
                .orElseThrow());
    }

    public KeyHolder(OpeningKey key) {
        algorithm = Algorithms.standard().frame(key.algorithm().name()).orElseThrow();
        KeySecrets held = secretsOf(key);
        secrets = new KeySecrets(
                held.cipher().copy(),
                held.slot(),
                held.ownTag().copy(),
                held.sharedTag().copy());
    }

    /** The keys that a CEP holds from the one with this device. */
    public static List<OpeningKey> held(Cep subscriber, long device) {
        return ((Source.Remote) subscriber.bridge().snapshots().table().source(device)).keys();
    }

    public static KeySecrets secretsOf(OpeningKey key) {
        try {
            var field = OpeningKey.class.getDeclaredField("secrets");
            field.setAccessible(true);
            return (KeySecrets) field.get(key);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("a key has no secrets", e);
        }
    }

    /** Where an envelope's header would start, or {@code ABSENT}. */
    public static int header(byte[] envelope) {
        Frame frame = Packets.view(envelope);
        return frame.etherType() == EtherType.ENVELOPE ? frame.typeOffset() : StreamHeader.apduEnd(frame);
    }

    public static int body(byte[] envelope) {
        return header(envelope) + TAGS + 8 * BigEndian.u8(envelope, header(envelope) + TAG_COUNT);
    }

    /** Where the envelope's tag ends, or {@code ABSENT} if these bytes cannot hold one. */
    public static int end(byte[] envelope) {
        int header = envelope.length < Frame.HEADER ? Frame.ABSENT : header(envelope);
        if (header == Frame.ABSENT || header + TAGS > envelope.length) {
            return Frame.ABSENT;
        }
        int end = body(envelope) + BigEndian.u16(envelope, header + LENGTH) + FrameCipher.TAG_LENGTH;
        return end <= envelope.length ? end : Frame.ABSENT;
    }

    /** The envelope with its body in the clear, or null if this key does not decrypt it. */
    public byte[] open(byte[] envelope) {
        byte[] clear = envelope.clone();
        int body = body(envelope);
        return !algorithm.encrypts()
                        || cipher().open(
                                        nonce(envelope),
                                        covered(envelope, envelope.length),
                                        covered(envelope, body).length,
                                        bodyLength(envelope),
                                        clear,
                                        body)
                ? clear
                : null;
    }

    /** Seals an envelope that is in the clear. The tag in our own slot is right, and the others stay as they are. */
    public byte[] seal(byte[] clear) {
        return seal(clear, false);
    }

    /** Likewise, but every slot's tag is made with our key. */
    public byte[] sealForAll(byte[] clear) {
        return seal(clear, true);
    }

    private byte[] seal(byte[] clear, boolean everySlot) {
        byte[] sealed = clear.clone();
        int tags = header(clear) + TAGS;
        int body = body(clear);
        int end = body + bodyLength(clear);
        byte[] digest = Hashes.sha256(new WireWriter()
                .fixed(covered(clear, tags))
                .fixed(clear, body, end)
                .toArray());
        boolean shared = (clear[header(clear) + FORM] & SHARED_TAGS) != 0;
        Secret key = Secret.copyOf(Hashes.hmacSha256(
                shared ? secrets.sharedTag() : secrets.ownTag(),
                Label.TAG_GENERATION.begin().fixed(secrets.cipher().reveal()).toArray()));
        long value = BigEndian.i64(new DigestPrf(key).of(digest), 0) >>> 12;
        for (int at = tags; at < body; at += 8) {
            long slot = BigEndian.i64(clear, at) >>> 52;
            if (everySlot || slot == (shared ? secrets.slot() % 32 : secrets.slot())) {
                BigEndian.put64(sealed, at, slot << 52 | value);
            }
        }
        if (algorithm.encrypts()) {
            cipher().seal(nonce(clear), covered(sealed, end), covered(sealed, body).length, end - body, sealed, body);
        } else {
            byte[] summary =
                    new WireWriter().fixed(digest).fixed(sealed, tags, body).toArray();
            cipher().seal(nonce(clear), summary, summary.length, 0, sealed, end);
        }
        return sealed;
    }

    /** The JDK's ciphers refuse a nonce that they have just used, so each use gets its own. */
    private FrameCipher cipher() {
        return algorithm.ciphers().apply(secrets.cipher());
    }

    private static int bodyLength(byte[] envelope) {
        return BigEndian.u16(envelope, header(envelope) + LENGTH);
    }

    private static byte[] covered(byte[] envelope, int to) {
        return new WireWriter()
                .fixed(envelope, 0, Frame.ADDRESSES)
                .fixed(envelope, Packets.view(envelope).typeOffset(), to)
                .toArray();
    }

    private static byte[] nonce(byte[] envelope) {
        int header = header(envelope);
        return new WireWriter()
                .i32(BigEndian.u8(envelope, header + PIECE))
                .i64(BigEndian.u48(envelope, header + COUNTER))
                .toArray();
    }
}
