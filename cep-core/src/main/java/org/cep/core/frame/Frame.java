package org.cep.core.frame;

import static org.cep.core.wire.BigEndian.u16;
import static org.cep.core.wire.BigEndian.u48;

import java.util.Arrays;

/**
 * A reusable view of one Ethernet frame, without its checksum.
 *
 * <pre>
 * 0             6        12
 * | destination | source | VLAN tags (4 each) | HSR tag (6) | EtherType | payload
 * </pre>
 */
public final class Frame {
    public static final int ADDRESSES = 12;
    public static final int HEADER = 14;
    public static final int VLAN_TAG = 4;
    public static final int STANDARD_MTU = 1500;

    /** The longest frame carried: a 9,216-byte jumbo payload with its header and tags. */
    public static final int MAX_LENGTH = 9_240;

    /** Stands for a field that the frame does not have. */
    public static final int ABSENT = -1;

    private static final int HSR_TAG = 6;
    private static final int MAX_TAGS = 8;

    private byte[] bytes = new byte[HEADER];
    private int length;
    private int typeOffset;
    private int etherType;
    private boolean hsr;

    /** Points the view at a frame of at least {@link #HEADER} bytes. */
    public Frame wrap(byte[] frame, int frameLength) {
        bytes = frame;
        length = frameLength;
        hsr = false;
        int at = ADDRESSES;
        int type = u16(frame, at);
        for (int tags = 0; tags < MAX_TAGS; tags++) {
            int size = EtherType.isVlan(type) ? VLAN_TAG : type == EtherType.HSR ? HSR_TAG : 0;
            if (size == 0 || at + size + 2 > frameLength) {
                break;
            }
            hsr |= size == HSR_TAG;
            at += size;
            type = u16(frame, at);
        }
        typeOffset = at;
        etherType = type;
        return this;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int length() {
        return length;
    }

    public long destination() {
        return u48(bytes, 0);
    }

    public long source() {
        return u48(bytes, 6);
    }

    /** The EtherType behind any tags; up to 1500 it is an IEEE 802.3 length. */
    public int etherType() {
        return etherType;
    }

    public int typeOffset() {
        return typeOffset;
    }

    public int payloadOffset() {
        return typeOffset + 2;
    }

    public boolean hasVlanTag() {
        return typeOffset > ADDRESSES && EtherType.isVlan(u16(bytes, ADDRESSES));
    }

    public boolean hasHsrTag() {
        return hsr;
    }

    /** The outermost tag's priority, drop bit and VLAN id, or {@link #ABSENT}. */
    public int tagControl() {
        return hasVlanTag() ? u16(bytes, ADDRESSES + 2) : ABSENT;
    }

    /** Whether this is GOOSE or Sampled Values, whatever its addresses. */
    public boolean isStream() {
        return etherType == EtherType.GOOSE || etherType == EtherType.SV;
    }

    public byte[] copy() {
        return Arrays.copyOf(bytes, length);
    }
}
