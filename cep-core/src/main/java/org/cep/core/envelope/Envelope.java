package org.cep.core.envelope;

import static org.cep.core.wire.BigEndian.u16;
import static org.cep.core.wire.BigEndian.u8;

import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.FrameCipher;
import org.cep.core.crypto.Secret;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.frame.StreamHeader;
import org.cep.core.wire.BigEndian;

/**
 * A reusable view of the envelope in a frame from the bus. Nothing that it shows is authentic until the tag verifies.
 *
 * <pre>
 * wrapped   | addresses | VLAN tag |                         header | body | tag |
 * readable  | addresses | VLAN tag | EtherType | GOOSE or SV | header | body | tag |
 *
 *           0        2         3      4       5        9         17       19
 * header    | 0x88B5 | version | form | piece | key id | counter | length |
 * </pre>
 */
public final class Envelope {
    /** The most that sealing adds to a frame that needs no pieces and no signature. */
    public static final int MAX_OVERHEAD = 39;

    static final int VERSION = 1;
    static final int HEADER = 19;
    static final int MAX_PIECES = 16;

    /** The body is the frame after its outer VLAN tag; it is delivered with the tags that it arrived with. */
    static final int WRAPPED = 1;

    /** The body is the frame after its addresses; it is delivered with the tags that it was sent with. */
    static final int WRAPPED_WHOLE = 2;

    /** The body is whatever followed the APDU. */
    static final int READABLE = 3;

    /** The body is the original VLAN tag, then whatever followed the APDU. */
    static final int READABLE_TAGGED = 4;

    /** Added to a wrapped form if the same frame was sent plain too. */
    static final int TWIN = 0x80;

    private static final int MAX_OUTER_TAGS = 2;

    private Frame frame = new Frame();
    private int start;

    /** Returns whether the frame claims to be an envelope. */
    public boolean wrap(Frame view) {
        frame = view;
        start = view.etherType() == EtherType.ENVELOPE ? view.typeOffset() : StreamHeader.apduEnd(view);
        // A PRP trailer can start with the same two bytes, but is shorter than any envelope.
        int least = view.isStream() ? HEADER + FrameCipher.TAG_LENGTH : 2;
        return start != Frame.ABSENT
                && start + least <= view.length()
                && u16(view.bytes(), start) == EtherType.ENVELOPE;
    }

    /** Whether the other accessors may be used. */
    public boolean wellFormed() {
        if (start + HEADER > frame.length()
                || u8(frame.bytes(), start + 2) != VERSION
                || end() > frame.length()
                || frame.hasHsrTag()
                || frame.typeOffset() > Frame.ADDRESSES + MAX_OUTER_TAGS * Frame.VLAN_TAG
                || counter() < 0) {
            return false;
        }
        if (readable()) {
            return piece() == 0
                    && !isTwin()
                    && (form() == READABLE || (form() == READABLE_TAGGED && bodyLength() >= Frame.VLAN_TAG));
        }
        return (form() == WRAPPED || form() == WRAPPED_WHOLE) && pieceIndex() < pieceCount();
    }

    public int keyId() {
        return BigEndian.i32(frame.bytes(), start + 5);
    }

    public long counter() {
        return BigEndian.i64(frame.bytes(), start + 9);
    }

    public boolean readable() {
        return frame.isStream();
    }

    public boolean isTwin() {
        return (frame.bytes()[start + 3] & TWIN) != 0;
    }

    Frame frame() {
        return frame;
    }

    int form() {
        return u8(frame.bytes(), start + 3) & ~TWIN;
    }

    int piece() {
        return u8(frame.bytes(), start + 4);
    }

    int pieceIndex() {
        return piece() >>> 4;
    }

    int pieceCount() {
        return (piece() & 0xF) + 1;
    }

    int start() {
        return start;
    }

    int bodyLength() {
        return u16(frame.bytes(), start + 17);
    }

    /** Where the tag ends. Padding or a PRP trailer may follow. */
    int end() {
        return start + HEADER + bodyLength() + FrameCipher.TAG_LENGTH;
    }

    static int piece(int index, int count) {
        return index << 4 | (count - 1);
    }

    static void putHeader(byte[] bytes, int at, int form, int piece, int keyId, long counter, int bodyLength) {
        BigEndian.put16(bytes, at, EtherType.ENVELOPE);
        bytes[at + 2] = VERSION;
        bytes[at + 3] = (byte) form;
        bytes[at + 4] = (byte) piece;
        BigEndian.put32(bytes, at + 5, keyId);
        BigEndian.put64(bytes, at + 9, counter);
        BigEndian.put16(bytes, at + 17, bodyLength);
    }

    static void putNonce(byte[] nonce, int piece, long counter) {
        BigEndian.put32(nonce, 0, piece);
        BigEndian.put64(nonce, 4, counter);
    }

    /** A cipher that has been through its lazy set-up, so that the first frame after a rekey does not pay for it. */
    static FrameCipher primedCipher(FrameAlgorithm algorithm, Secret secret) {
        FrameCipher cipher = algorithm.ciphers().apply(secret);
        byte[] nonce = new byte[FrameCipher.NONCE_LENGTH];
        nonce[0] = 1; // no frame's nonce starts like this
        byte[] tag = new byte[FrameCipher.TAG_LENGTH];
        cipher.seal(nonce, new byte[0], 0, 0, tag, 0);
        if (!cipher.open(nonce, tag, 0, 0, new byte[0], 0)) {
            throw new IllegalStateException(algorithm + " failed its self-test");
        }
        return cipher;
    }
}
