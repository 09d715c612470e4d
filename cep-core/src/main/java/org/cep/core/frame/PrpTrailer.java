package org.cep.core.frame;

import static org.cep.core.wire.BigEndian.u16;

import org.cep.core.wire.BigEndian;

/**
 * The six bytes that end a PRP frame. The size counts all that follows the EtherType, so the other fields are all that a
 * trailer says; they are handled as one {@code int}.
 *
 * <pre>
 * | sequence number (16 bits) | LAN (4) | size (12) | 0x88FB |
 * </pre>
 */
public final class PrpTrailer {
    public static final int LENGTH = 6;
    public static final int LAN_A = 0xA;
    public static final int LAN_B = 0xB;

    private static final int SUFFIX = 0x88FB;
    private static final int SIZE_MASK = 0xFFF;

    private PrpTrailer() {}

    public static int of(int sequence, int lan) {
        return (sequence & 0xFFFF) << 4 | lan;
    }

    public static int sequence(int trailer) {
        return trailer >>> 4;
    }

    public static int lan(int trailer) {
        return trailer & 0xF;
    }

    /** The valid trailer that ends the frame, or {@link Frame#ABSENT}. */
    public static int read(Frame frame) {
        return readAfter(frame, frame.payloadOffset());
    }

    /** Likewise, but only if it lies wholly behind this offset: a payload can look like a trailer. */
    public static int readAfter(Frame frame, int offset) {
        byte[] bytes = frame.bytes();
        int at = frame.length() - LENGTH;
        if (at < offset || u16(bytes, at + 4) != SUFFIX) {
            return Frame.ABSENT;
        }
        int lanAndSize = u16(bytes, at + 2);
        int lan = lanAndSize >>> 12;
        boolean sized = (lanAndSize & SIZE_MASK) == ((frame.length() - frame.payloadOffset()) & SIZE_MASK);
        return sized && (lan == LAN_A || lan == LAN_B) ? of(u16(bytes, at), lan) : Frame.ABSENT;
    }

    /** Puts a trailer behind a frame of this length, and returns the new length. */
    public static int append(byte[] frame, int payloadOffset, int length, int trailer) {
        BigEndian.put16(frame, length, sequence(trailer));
        BigEndian.put16(frame, length + 2, lan(trailer) << 12 | ((length + LENGTH - payloadOffset) & SIZE_MASK));
        BigEndian.put16(frame, length + 4, SUFFIX);
        return length + LENGTH;
    }
}
