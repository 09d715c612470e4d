package org.cep.host.capture;

import static org.cep.core.wire.BigEndian.u16;
import static org.cep.core.wire.BigEndian.u8;

import java.util.Optional;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.wire.BigEndian;

/**
 * What precedes the payload in a record.
 *
 * <pre>
 * SLL   | packet type (2) | hardware (2) | address length (2) | source (8) | protocol (2) |
 * SLL2  | protocol (2) | 0 (2) | interface (4) | hardware (2) | packet type (1) | address length (1) | source (8) |
 * </pre>
 */
enum LinkType {
    ETHERNET(0),
    SLL(16),
    SLL2(20);

    static final int ETHERNET_CODE = 1;

    private static final int ARRIVED_AS_BROADCAST = 1;
    private static final int FIRST_ETHER_TYPE = 0x0600;
    private static final int STP_SAPS = 0x4242;
    private static final long BROADCAST = 0xFFFF_FFFF_FFFFL;

    private final int cookedLength;

    LinkType(int cookedLength) {
        this.cookedLength = cookedLength;
    }

    static Optional<LinkType> of(int code) {
        return switch (code) {
            case ETHERNET_CODE -> Optional.of(ETHERNET);
            case 113 -> Optional.of(SLL);
            case 276 -> Optional.of(SLL2);
            default -> Optional.empty();
        };
    }

    int cookedLength() {
        return cookedLength;
    }

    byte[] ethernet(byte[] data) {
        return switch (this) {
            case ETHERNET -> data;
            case SLL -> rebuild(data, u16(data, 0), u16(data, 4), 6, u16(data, 14));
            case SLL2 -> rebuild(data, u8(data, 10), u8(data, 11), 12, u16(data, 0));
        };
    }

    /** The source stays zero where the interface had no Ethernet address. */
    private byte[] rebuild(byte[] data, int packetType, int sourceLength, int sourceOffset, int protocol) {
        int payload = data.length - cookedLength;
        byte[] frame = new byte[Frame.HEADER + payload];
        if (sourceLength == 6) {
            System.arraycopy(data, sourceOffset, frame, 6, 6);
        }
        // Linux puts a small code of its own where an IEEE 802.3 frame had its length.
        BigEndian.put16(frame, Frame.ADDRESSES, protocol < FIRST_ETHER_TYPE ? Math.min(payload, 1500) : protocol);
        System.arraycopy(data, data.length - payload, frame, Frame.HEADER, payload);
        long destination = packetType == ARRIVED_AS_BROADCAST
                ? BROADCAST
                : usualDestination(new Frame().wrap(frame, frame.length));
        BigEndian.put48(frame, 0, destination);
        return frame;
    }

    /** Always a group address: the frame then reaches its real receiver, and no host is invented. */
    private static long usualDestination(Frame frame) {
        boolean stp = frame.etherType() < FIRST_ETHER_TYPE
                && frame.payloadOffset() + 2 <= frame.length()
                && u16(frame.bytes(), frame.payloadOffset()) == STP_SAPS;
        return switch (frame.etherType()) {
            case EtherType.GOOSE -> 0x010C_CD01_0000L;
            case EtherType.SV -> 0x010C_CD04_0000L;
            case EtherType.PTP -> 0x011B_1900_0000L;
            case EtherType.LLDP -> 0x0180_C200_000EL;
            case EtherType.SUPERVISION -> 0x0115_4E00_0100L;
            default -> stp ? 0x0180_C200_0000L : BROADCAST;
        };
    }
}
