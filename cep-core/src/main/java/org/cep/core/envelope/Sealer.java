package org.cep.core.envelope;

import static org.cep.core.frame.Frame.ADDRESSES;
import static org.cep.core.frame.Frame.VLAN_TAG;

import org.cep.core.crypto.FrameCipher;
import org.cep.core.crypto.Hashes;
import org.cep.core.crypto.Sha256;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.frame.FrameSink;
import org.cep.core.frame.PrpTrailer;
import org.cep.core.frame.StreamHeader;
import org.cep.core.wire.BigEndian;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Label;

/** Puts frames into envelopes and sends them. */
public final class Sealer {
    /** Stands in for the signature under algorithms that have none. */
    public static final Bytes UNSIGNED = Bytes.EMPTY;

    /** Room for the longest frame with the longest signature and an envelope. */
    static final int BUFFER = 16 << 10;

    private final FrameSink bus;
    private final Sha256 hash = new Sha256();
    private final byte[] nonce = new byte[FrameCipher.NONCE_LENGTH];
    private final byte[] summary = new byte[Envelope.MAX_SUMMARY];
    private final byte[] signed = new byte[BUFFER];
    private final byte[] covered = new byte[BUFFER];
    private final byte[] wire = new byte[BUFFER];

    // Of the frame in hand.
    private long counter;
    private long stamp;
    private int outerTag;

    public Sealer(FrameSink bus) {
        this.bus = bus;
    }

    /**
     * How much of the bus port's MTU an envelope may fill. The port has room for plain PRP frames even on a bus that
     * carries no more than the standard, and a RedBox adds a trailer.
     */
    public static int envelopeMtu(int portMtu) {
        return Math.max(Math.min(portMtu, Frame.STANDARD_MTU), portMtu - PrpTrailer.LENGTH);
    }

    /** What a per-frame signature covers. */
    public static byte[] toBeSigned(Frame frame, int keyId, long counter) {
        return toBeSigned(frame.bytes(), contentOffset(frame), frame.length(), keyId, counter);
    }

    static byte[] toBeSigned(byte[] frame, int contentOffset, int length, int keyId, long counter) {
        return Label.FRAME
                .begin()
                .i32(keyId)
                .i64(counter)
                .fixed(frame, 0, ADDRESSES)
                .fixed(frame, contentOffset, length)
                .toArray();
    }

    /** Whether this frame would still be valid GOOSE or SV once sealed. */
    public static boolean staysReadable(Frame frame, Seal seal, boolean showTrailer, int mtu) {
        if (!seal.key().algorithm().leavesReadable()
                || frame.typeOffset() != ADDRESSES + outerTag(frame)
                || StreamHeader.apduEnd(frame) == Frame.ABSENT) {
            return false;
        }
        boolean prp = trailerToShow(frame, showTrailer) != Frame.ABSENT;
        int sequence = prp && !frame.hasVlanTag() ? Envelope.PRP_SEQUENCE : 0;
        return !(prp && hasServiceTag(frame)) && frame.length() + sequence - ADDRESSES <= room(frame, seal, mtu);
    }

    /**
     * Sends the frame as one envelope, or as pieces if it would outgrow the MTU.
     *
     * @param twin whether the frame, which does not stay readable, was sent plain just before
     * @param showTrailer whether a readable envelope is to end in the frame's PRP trailer, if it has one
     */
    public Verdict seal(
            Frame frame,
            Seal seal,
            long frameCounter,
            long arrivalNanos,
            Bytes signature,
            boolean twin,
            boolean showTrailer,
            int mtu) {
        counter = frameCounter;
        stamp = seal.key().stamp(arrivalNanos);
        outerTag = outerTag(frame);
        System.arraycopy(frame.bytes(), 0, covered, 0, ADDRESSES);
        System.arraycopy(frame.bytes(), 0, wire, 0, ADDRESSES + outerTag);
        return staysReadable(frame, seal, showTrailer, mtu)
                ? sealReadable(frame, seal, trailerToShow(frame, showTrailer))
                : sealWrapped(frame, seal, signature, twin, room(frame, seal, mtu));
    }

    private Verdict sealReadable(Frame frame, Seal seal, int trailer) {
        byte[] bytes = frame.bytes();
        int apduEnd = StreamHeader.apduEnd(frame);
        int start = apduEnd - outerTag;
        int body = Envelope.bodyOffset(start, seal.tags().size());
        boolean prp = trailer != Frame.ABSENT;
        int prefix = Envelope.bodyPrefix(outerTag != 0, prp);
        int tail = frame.length() - apduEnd - (prp ? PrpTrailer.LENGTH : 0);
        System.arraycopy(bytes, ADDRESSES + outerTag, covered, ADDRESSES, start - ADDRESSES);
        System.arraycopy(bytes, ADDRESSES, covered, body, outerTag);
        System.arraycopy(bytes, apduEnd, covered, body + prefix, tail);
        if (prp) {
            BigEndian.put16(covered, body, PrpTrailer.sequence(trailer));
        }
        int length = finish(seal, start, Envelope.readableForm(outerTag != 0, trailer), 0, prefix + tail);
        if (prp) {
            length = PrpTrailer.append(wire, frame.payloadOffset(), length, trailer);
        }
        return bus.send(wire, length) ? Passed.SEALED : Drop.SEND_FAILED;
    }

    private Verdict sealWrapped(Frame frame, Seal seal, Bytes signature, boolean twin, int maxBody) {
        byte[] bytes = frame.bytes();
        int length = frame.length() + signature.length();
        if (signature.length() > 0) {
            System.arraycopy(bytes, 0, signed, 0, frame.length());
            System.arraycopy(signature.array(), 0, signed, frame.length(), signature.length());
            bytes = signed;
        }
        int form = (frame.isStream() ? Envelope.WRAPPED_WHOLE : Envelope.WRAPPED) | (twin ? Envelope.TWIN : 0);
        int from = contentOffset(frame);
        int count = Math.ceilDiv(length - from, Math.max(1, maxBody));
        if (count > Envelope.MAX_PIECES || maxBody < 1) {
            return Drop.OVERSIZED;
        }
        int body = Envelope.bodyOffset(ADDRESSES, seal.tags().size());
        for (int index = 0; index < count; index++, from += maxBody) {
            int bodyLength = Math.min(maxBody, length - from);
            System.arraycopy(bytes, from, covered, body, bodyLength);
            if (!bus.send(wire, finish(seal, ADDRESSES, form, Envelope.piece(index, count), bodyLength))) {
                return Drop.SEND_FAILED;
            }
        }
        return twin ? Passed.TWINNED : Passed.SEALED;
    }

    /**
     * Fills in header and tags around the body. The wire frame, whose length is returned, is the covered bytes with the
     * outer VLAN tag put back.
     */
    private int finish(Seal seal, int start, int form, int piece, int bodyLength) {
        int tags = seal.tags().size();
        int body = Envelope.bodyOffset(start, tags);
        int end = body + bodyLength;
        Envelope.putHeader(covered, start, form, piece, seal, counter, stamp, bodyLength);
        hash.update(covered, 0, start + Envelope.HEADER)
                .update(covered, body, bodyLength)
                .finish(summary);
        for (int i = 0; i < tags; i++) {
            long tag = seal.tags().get(i).over(summary);
            BigEndian.put64(summary, Hashes.LENGTH + i * SubscriberTag.LENGTH, tag);
            BigEndian.put64(covered, Envelope.bodyOffset(start, i), tag);
        }
        Envelope.putNonce(nonce, piece, counter);
        FrameCipher cipher = seal.key().cipher();
        if (seal.key().algorithm().encrypts()) {
            System.arraycopy(covered, ADDRESSES, wire, ADDRESSES + outerTag, body - ADDRESSES);
            cipher.seal(nonce, covered, body, bodyLength, wire, outerTag + body);
        } else {
            System.arraycopy(covered, ADDRESSES, wire, ADDRESSES + outerTag, end - ADDRESSES);
            cipher.seal(nonce, summary, Hashes.LENGTH + tags * SubscriberTag.LENGTH, 0, wire, outerTag + end);
        }
        return outerTag + end + FrameCipher.TAG_LENGTH;
    }

    private static int trailerToShow(Frame frame, boolean showTrailer) {
        return showTrailer ? PrpTrailer.readAfter(frame, StreamHeader.apduEnd(frame)) : Frame.ABSENT;
    }

    private static boolean hasServiceTag(Frame frame) {
        return BigEndian.u16(frame.bytes(), ADDRESSES) == EtherType.SERVICE_VLAN;
    }

    private static int contentOffset(Frame frame) {
        return ADDRESSES + (frame.isStream() ? 0 : outerTag(frame));
    }

    private static int outerTag(Frame frame) {
        return frame.hasVlanTag() ? VLAN_TAG : 0;
    }

    /** How much of the frame fits one envelope. Linux lets an 802.1Q tag exceed the MTU, but not an 802.1ad one. */
    private static int room(Frame frame, Seal seal, int mtu) {
        return Math.min(envelopeMtu(mtu), Frame.MAX_LENGTH - Frame.HEADER - 3 * VLAN_TAG)
                + 2
                - (hasServiceTag(frame) ? VLAN_TAG : 0)
                - Envelope.overhead(seal.tags().size(), false);
    }
}
