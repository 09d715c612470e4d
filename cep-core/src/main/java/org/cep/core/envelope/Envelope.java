package org.cep.core.envelope;

import static org.cep.core.wire.BigEndian.u16;
import static org.cep.core.wire.BigEndian.u8;

import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.FrameCipher;
import org.cep.core.crypto.Hashes;
import org.cep.core.crypto.Secret;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.frame.PrpTrailer;
import org.cep.core.frame.StreamHeader;
import org.cep.core.wire.BigEndian;

/**
 * A reusable view of the envelope in a frame from the bus. Nothing that it shows is authentic until the tag verifies.
 *
 * <pre>
 * wrapped   | addresses | VLAN tag |                         header | subscriber tags | body | tag |
 * readable  | addresses | VLAN tag | EtherType | GOOSE or SV | header | subscriber tags | body | tag |
 *
 *           0        2         3      4       5           6        10        16      22       24
 * header    | 0x88B5 | version | form | piece | tag count | key id | counter | stamp | length |
 * </pre>
 */
public final class Envelope {
    static final int VERSION = 2;
    static final int HEADER = 24;

    /** Room for a frame's digest, its subscriber tags and the tag over both. */
    static final int MAX_SUMMARY =
            Hashes.LENGTH + SubscriberTag.MAX_PER_FRAME * SubscriberTag.LENGTH + FrameCipher.TAG_LENGTH;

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

    /** Added to any form if the subscriber tags are those of groups. */
    private static final int SHARED_TAGS = 0x40;

    /**
     * One of these is added to a readable form if the envelope ends in the frame's PRP trailer. The body then lacks that
     * trailer, and starts with its sequence number, which takes the place of a VLAN tag's first two bytes.
     */
    private static final int PRP_LAN_A = 0x10;

    private static final int PRP_LAN_B = 0x20;
    private static final int PRP = PRP_LAN_A | PRP_LAN_B;
    static final int PRP_SEQUENCE = 2;

    private static final int MAX_OUTER_TAGS = 2;

    private Frame frame = new Frame();
    private int start;

    /** What sealing adds to a frame that needs no pieces and no signature. A tagged stream's VLAN tag travels twice. */
    public static int overhead(int subscriberTags, boolean taggedStream) {
        return bodyOffset(0, subscriberTags) + FrameCipher.TAG_LENGTH + (taggedStream ? Frame.VLAN_TAG : 0);
    }

    /** Whether the frame claims to be GOOSE or SV in a wrapped envelope, or a piece of that. */
    static boolean wrapsStream(Frame view) {
        int form = view.typeOffset() + 3;
        return view.etherType() == EtherType.ENVELOPE
                && form < view.length()
                && (u8(view.bytes(), form) & ~(TWIN | SHARED_TAGS)) == WRAPPED_WHOLE;
    }

    /** Returns whether the frame claims to be an envelope. */
    public boolean wrap(Frame view) {
        frame = view;
        start = view.etherType() == EtherType.ENVELOPE ? view.typeOffset() : StreamHeader.apduEnd(view);
        // A PRP trailer can start with the same two bytes, but is shorter than any envelope.
        int least = view.isStream() ? HEADER : 2;
        return start != Frame.ABSENT
                && start + least <= view.length()
                && u16(view.bytes(), start) == EtherType.ENVELOPE;
    }

    /** Whether it says that it is of another wire version than ours. */
    public boolean isOfOtherVersion() {
        return start + 2 < frame.length() && u8(frame.bytes(), start + 2) != VERSION;
    }

    /** The wire version that it states, if {@link #isOfOtherVersion}. */
    public int version() {
        return u8(frame.bytes(), start + 2);
    }

    /** Whether the other accessors may be used. */
    public boolean wellFormed() {
        if (start + HEADER > frame.length()
                || isOfOtherVersion()
                || end() > frame.length()
                || frame.hasHsrTag()
                || frame.typeOffset() > Frame.ADDRESSES + MAX_OUTER_TAGS * Frame.VLAN_TAG
                || tagCount() > SubscriberTag.MAX_PER_FRAME) {
            return false;
        }
        if (readable()) {
            return piece() == 0
                    && !isTwin()
                    && prpBits() != PRP
                    && (form() == READABLE || form() == READABLE_TAGGED)
                    && bodyLength() >= bodyPrefix(form() == READABLE_TAGGED, prpBits() != 0);
        }
        return (form() == WRAPPED || form() == WRAPPED_WHOLE) && prpBits() == 0 && pieceIndex() < pieceCount();
    }

    public int keyId() {
        return BigEndian.i32(frame.bytes(), start + 6);
    }

    public long counter() {
        return BigEndian.u48(frame.bytes(), start + 10);
    }

    /** When the frame reached its publisher's CEP, in milliseconds of that CEP's run. */
    public long stamp() {
        return BigEndian.u48(frame.bytes(), start + 16);
    }

    public boolean hasSharedTags() {
        return (frame.bytes()[start + 3] & SHARED_TAGS) != 0;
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
        return u8(frame.bytes(), start + 3) & ~(TWIN | SHARED_TAGS | PRP);
    }

    /** The LAN of the PRP trailer that the body stands for, or {@code ABSENT}. */
    int prpLan() {
        return prpBits() == 0 ? Frame.ABSENT : prpBits() == PRP_LAN_A ? PrpTrailer.LAN_A : PrpTrailer.LAN_B;
    }

    private int prpBits() {
        return frame.bytes()[start + 3] & PRP;
    }

    /** The PRP trailer behind the tag, or {@code ABSENT}. No tag ever covers it. */
    public int outerTrailer() {
        return PrpTrailer.readAfter(frame, end());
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

    int tagCount() {
        return u8(frame.bytes(), start + 5);
    }

    long subscriberTag(int index) {
        return BigEndian.i64(frame.bytes(), bodyOffset(start, index));
    }

    int bodyOffset() {
        return bodyOffset(start, tagCount());
    }

    int bodyLength() {
        return u16(frame.bytes(), start + 22);
    }

    /** Where the tag ends. Padding or a PRP trailer may follow. */
    int end() {
        return bodyOffset() + bodyLength() + FrameCipher.TAG_LENGTH;
    }

    /** The form of a readable envelope, for a PRP trailer that may be {@code ABSENT}. */
    static int readableForm(boolean tagged, int trailer) {
        int lan = trailer == Frame.ABSENT ? 0 : PrpTrailer.lan(trailer) == PrpTrailer.LAN_A ? PRP_LAN_A : PRP_LAN_B;
        return (tagged ? READABLE_TAGGED : READABLE) | lan;
    }

    /** How much of a readable body comes before what followed the APDU. */
    static int bodyPrefix(boolean tagged, boolean prp) {
        return tagged ? Frame.VLAN_TAG : prp ? PRP_SEQUENCE : 0;
    }

    static int piece(int index, int count) {
        return index << 4 | (count - 1);
    }

    static int bodyOffset(int start, int subscriberTags) {
        return start + HEADER + subscriberTags * SubscriberTag.LENGTH;
    }

    static void putHeader(
            byte[] bytes, int at, int form, int piece, Seal seal, long counter, long stamp, int bodyLength) {
        BigEndian.put16(bytes, at, EtherType.ENVELOPE);
        bytes[at + 2] = VERSION;
        bytes[at + 3] = (byte) (form | (seal.sharedTags() ? SHARED_TAGS : 0));
        bytes[at + 4] = (byte) piece;
        bytes[at + 5] = (byte) seal.tags().size();
        BigEndian.put32(bytes, at + 6, seal.key().id());
        BigEndian.put48(bytes, at + 10, counter);
        BigEndian.put48(bytes, at + 16, stamp);
        BigEndian.put16(bytes, at + 22, bodyLength);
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
