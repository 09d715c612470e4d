package org.cep.core.bypass;

import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.frame.IpHeader;
import org.cep.core.wire.BigEndian;

/**
 * The kinds of frame in which every header lies at a fixed place, so that nftables reads them as the {@link Classifier}
 * does. A frame has at most one VLAN tag and no HSR tag, and cannot hold an envelope. {@link #fits} and
 * {@link ShapeReading#gate} must say the same of every frame.
 */
enum Shape {
    /** Neither IP nor a stream. */
    PLAIN(Frame.ABSENT, Frame.ABSENT),
    /** GOOSE or SV with too little behind its APDU for an envelope. */
    STREAM(Frame.ABSENT, Frame.ABSENT),
    TCP4(4, IpHeader.TCP),
    UDP4(4, IpHeader.UDP),
    ICMP4(4, IpHeader.ICMP),
    OTHER4(4, Frame.ABSENT),
    TCP6(6, IpHeader.TCP),
    UDP6(6, IpHeader.UDP),
    ICMP6(6, IpHeader.ICMPV6);

    static final int MAX_PAYLOAD = 1535;
    static final int FIRST_ETHER_TYPE = 0x0600;
    static final int STREAM_HEADER = 8;
    static final int TRANSPORT_HEADER = 8;

    /** nftables cannot subtract one field from another, so an APDU's length is compared in steps of this size. */
    static final int LENGTH_STEP = 16;

    /** An envelope's header: with that much behind the APDU, a frame can claim to be one. */
    static final int SHORTEST_ENVELOPE = 24;

    final int ipVersion;
    final int ipProtocol;

    Shape(int ipVersion, int ipProtocol) {
        this.ipVersion = ipVersion;
        this.ipProtocol = ipProtocol;
    }

    boolean isIp() {
        return ipVersion != Frame.ABSENT;
    }

    boolean hasPorts() {
        return ipProtocol == IpHeader.TCP || ipProtocol == IpHeader.UDP;
    }

    static boolean fits(Frame frame, IpHeader ip) {
        int payload = frame.length() - frame.payloadOffset();
        if (frame.typeOffset() > Frame.ADDRESSES + Frame.VLAN_TAG || payload > MAX_PAYLOAD) {
            return false;
        }
        return switch (frame.etherType()) {
            case EtherType.VLAN, EtherType.SERVICE_VLAN, EtherType.HSR, EtherType.ENVELOPE -> false;
            case EtherType.IPV4, EtherType.IPV6 -> isSimple(ip);
            case EtherType.GOOSE, EtherType.SV -> payload >= STREAM_HEADER && leavesNoRoom(frame, payload);
            // Linux shows nftables a code of its own in place of a tagged frame's IEEE 802.3 length.
            default -> !frame.hasVlanTag() || frame.etherType() >= FIRST_ETHER_TYPE;
        };
    }

    private static boolean leavesNoRoom(Frame frame, int payload) {
        int length = BigEndian.u16(frame.bytes(), frame.payloadOffset() + 2);
        return length <= MAX_PAYLOAD && payload < length / LENGTH_STEP * LENGTH_STEP + SHORTEST_ENVELOPE;
    }

    private static boolean isSimple(IpHeader ip) {
        if (ip.version() == Frame.ABSENT || ip.hasOptions() || ip.isFragment()) {
            return false;
        }
        return switch (ip.protocol()) {
            case IpHeader.TCP, IpHeader.UDP -> ip.dataOffset() != Frame.ABSENT;
            default ->
                ip.end() - ip.payloadOffset() >= TRANSPORT_HEADER
                        && (ip.version() == 4 || ip.protocol() == IpHeader.ICMPV6);
        };
    }
}
