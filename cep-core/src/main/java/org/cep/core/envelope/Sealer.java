package org.cep.core.envelope;

import static org.cep.core.frame.Frame.ADDRESSES;
import static org.cep.core.frame.Frame.VLAN_TAG;

import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.FrameCipher;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.frame.FrameSink;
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

    private static final int FIXED = Envelope.HEADER + FrameCipher.TAG_LENGTH;

    private final FrameSink bus;
    private final byte[] nonce = new byte[FrameCipher.NONCE_LENGTH];
    private final byte[] signed = new byte[BUFFER];
    private final byte[] covered = new byte[BUFFER];
    private final byte[] wire = new byte[BUFFER];

    public Sealer(FrameSink bus) {
        this.bus = bus;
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
    public static boolean staysReadable(Frame frame, FrameAlgorithm algorithm, Wrapping wrapping, int mtu) {
        return wrapping == Wrapping.READABLE_IF_IT_FITS
                && algorithm.leavesReadable()
                && frame.typeOffset() == ADDRESSES + outerTag(frame)
                && StreamHeader.apduEnd(frame) != Frame.ABSENT
                && frame.length() - ADDRESSES + FIXED <= room(frame, mtu);
    }

    /** Sends the frame as one envelope, or as pieces if it would outgrow the MTU. */
    public Verdict seal(Frame frame, SealingKey key, long counter, Bytes signature, Wrapping wrapping, int mtu) {
        byte[] bytes = frame.bytes();
        int length = frame.length() + signature.length();
        if (signature.length() > 0) {
            System.arraycopy(bytes, 0, signed, 0, frame.length());
            System.arraycopy(signature.array(), 0, signed, frame.length(), signature.length());
            bytes = signed;
        }
        System.arraycopy(bytes, 0, covered, 0, ADDRESSES);
        System.arraycopy(bytes, 0, wire, 0, ADDRESSES + outerTag(frame));
        return staysReadable(frame, key.algorithm(), wrapping, mtu)
                ? sealReadable(frame, key, counter)
                : sealWrapped(frame, bytes, length, key, counter, wrapping, room(frame, mtu) - FIXED);
    }

    private Verdict sealReadable(Frame frame, SealingKey key, long counter) {
        byte[] bytes = frame.bytes();
        int length = frame.length();
        int tag = outerTag(frame);
        int apduEnd = StreamHeader.apduEnd(frame);
        int header = apduEnd - tag;
        int bodyLength = tag + length - apduEnd;
        System.arraycopy(bytes, ADDRESSES + tag, covered, ADDRESSES, header - ADDRESSES);
        int form = tag == 0 ? Envelope.READABLE : Envelope.READABLE_TAGGED;
        Envelope.putHeader(covered, header, form, 0, key.id(), counter, bodyLength);
        System.arraycopy(bytes, ADDRESSES, covered, header + Envelope.HEADER, tag);
        System.arraycopy(bytes, apduEnd, covered, header + Envelope.HEADER + tag, length - apduEnd);
        return send(key, 0, counter, tag, header + Envelope.HEADER, bodyLength) ? Passed.SEALED : Drop.SEND_FAILED;
    }

    private Verdict sealWrapped(
            Frame frame, byte[] bytes, int length, SealingKey key, long counter, Wrapping wrapping, int maxBody) {
        int form = (frame.isStream() ? Envelope.WRAPPED_WHOLE : Envelope.WRAPPED)
                | (wrapping == Wrapping.TWIN ? Envelope.TWIN : 0);
        int from = contentOffset(frame);
        int count = Math.ceilDiv(length - from, Math.max(1, maxBody));
        if (count > Envelope.MAX_PIECES) {
            return Drop.OVERSIZED;
        }
        for (int index = 0; index < count; index++, from += maxBody) {
            int piece = Envelope.piece(index, count);
            int bodyLength = Math.min(maxBody, length - from);
            Envelope.putHeader(covered, ADDRESSES, form, piece, key.id(), counter, bodyLength);
            System.arraycopy(bytes, from, covered, ADDRESSES + Envelope.HEADER, bodyLength);
            if (!send(key, piece, counter, outerTag(frame), ADDRESSES + Envelope.HEADER, bodyLength)) {
                return Drop.SEND_FAILED;
            }
        }
        return Passed.SEALED;
    }

    /** The wire frame is the covered bytes with the outer VLAN tag put back, and the cipher's tag added. */
    private boolean send(SealingKey key, int piece, long counter, int tag, int headerLength, int bodyLength) {
        System.arraycopy(covered, ADDRESSES, wire, ADDRESSES + tag, headerLength - ADDRESSES);
        Envelope.putNonce(nonce, piece, counter);
        key.cipher().seal(nonce, covered, headerLength, bodyLength, wire, tag + headerLength);
        return bus.send(wire, tag + headerLength + bodyLength + FrameCipher.TAG_LENGTH);
    }

    private static int contentOffset(Frame frame) {
        return ADDRESSES + (frame.isStream() ? 0 : outerTag(frame));
    }

    private static int outerTag(Frame frame) {
        return frame.hasVlanTag() ? VLAN_TAG : 0;
    }

    /** How much may follow the outer tag. Linux lets an 802.1Q tag exceed the MTU, but not an 802.1ad one. */
    private static int room(Frame frame, int mtu) {
        boolean serviceTag = BigEndian.u16(frame.bytes(), ADDRESSES) == EtherType.SERVICE_VLAN;
        return Math.min(mtu, Frame.MAX_LENGTH - Frame.HEADER - 3 * VLAN_TAG) + 2 - (serviceTag ? VLAN_TAG : 0);
    }
}
