package org.cep.core.rig;

import static java.util.Objects.requireNonNull;

import org.cep.core.crypto.FrameCipher;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.frame.Packets;
import org.cep.core.frame.StreamHeader;
import org.cep.core.wire.BigEndian;
import org.cep.core.wire.WireWriter;

/** A subscriber gone bad, who puts the right tag on whatever it likes. It follows docs/protocol.md, not the sealer. */
public final class KeyHolder {
    public static final int FORM = 3;
    public static final int PIECE = 4;
    public static final int KEY_ID = 5;
    public static final int COUNTER = 9;
    public static final int LENGTH = 17;
    public static final int BODY = 19;

    private final FrameCipher cipher;

    /** Holds the key that sealed this envelope. */
    public KeyHolder(Rig rig, byte[] envelope) {
        cipher = rig.ciphers().copies().stream()
                .filter(candidate -> apply(candidate, envelope, false) != null)
                .findFirst()
                .orElseThrow();
    }

    /** Where an envelope's header would start, or {@code ABSENT}. */
    public static int header(byte[] envelope) {
        Frame frame = Packets.view(envelope);
        return frame.etherType() == EtherType.ENVELOPE ? frame.typeOffset() : StreamHeader.apduEnd(frame);
    }

    /** Where the envelope's tag ends, or {@code ABSENT} if these bytes cannot hold one. */
    public static int end(byte[] envelope) {
        int header = envelope.length < Frame.HEADER ? Frame.ABSENT : header(envelope);
        if (header == Frame.ABSENT || header + BODY > envelope.length) {
            return Frame.ABSENT;
        }
        int end = header + BODY + BigEndian.u16(envelope, header + LENGTH) + FrameCipher.TAG_LENGTH;
        return end <= envelope.length ? end : Frame.ABSENT;
    }

    /** The envelope with its body in the clear. */
    public byte[] open(byte[] envelope) {
        return requireNonNull(apply(cipher, envelope, false));
    }

    /** Protects the body of an envelope that is in the clear, and writes its tag. */
    public byte[] seal(byte[] clear) {
        return apply(cipher, clear, true);
    }

    private static byte[] apply(FrameCipher cipher, byte[] envelope, boolean sealing) {
        int type = Packets.view(envelope).typeOffset();
        int header = header(envelope);
        byte[] covered = new WireWriter()
                .fixed(envelope, 0, Frame.ADDRESSES)
                .fixed(envelope, type, envelope.length)
                .toArray();
        byte[] nonce = new WireWriter()
                .i32(BigEndian.u8(envelope, header + PIECE))
                .i64(BigEndian.i64(envelope, header + COUNTER))
                .toArray();
        int headerLength = Frame.ADDRESSES + header + BODY - type;
        int bodyLength = BigEndian.u16(envelope, header + LENGTH);
        byte[] result = envelope.clone();
        if (sealing) {
            cipher.seal(nonce, covered, headerLength, bodyLength, result, header + BODY);
            return result;
        }
        return cipher.open(nonce, covered, headerLength, bodyLength, result, header + BODY) ? result : null;
    }
}
