package org.cep.core.frame;

import static org.cep.core.frame.Frame.ABSENT;
import static org.cep.core.wire.BigEndian.u16;
import static org.cep.core.wire.BigEndian.u8;

/**
 * A reusable view of an IPv4 or IPv6 packet and the TCP, UDP or ICMP header in it. Nothing is read beyond the packet's
 * own length, so padding and trailers never pass for headers.
 *
 * <pre>
 * | IP header | options or extension headers | TCP or UDP header | data | padding, trailer
 *                                            ^ payloadOffset     ^ dataOffset
 * </pre>
 */
public final class IpHeader {
    public static final int ICMP = 1;
    public static final int TCP = 6;
    public static final int UDP = 17;
    public static final int ICMPV6 = 58;

    private static final int HOP_BY_HOP = 0;
    private static final int ROUTING = 43;
    private static final int FRAGMENT = 44;
    private static final int DESTINATION_OPTIONS = 60;
    private static final int MAX_EXTENSIONS = 8;

    private static final int V4_HEADER = 20;
    private static final int V6_HEADER = 40;
    private static final int TCP_HEADER = 20;
    private static final int SHORT_HEADER = 8;

    private byte[] bytes = new byte[0];
    private int version = ABSENT;
    private int protocol = ABSENT;
    private int payloadOffset = ABSENT;
    private int dataOffset = ABSENT;
    private int end;
    private boolean fragment;
    private boolean options;

    public IpHeader wrap(Frame frame) {
        bytes = frame.bytes();
        version = ABSENT;
        protocol = ABSENT;
        payloadOffset = ABSENT;
        fragment = false;
        options = false;
        int room = frame.length() - frame.payloadOffset();
        if (frame.etherType() == EtherType.IPV4 && room >= V4_HEADER) {
            readV4(frame.payloadOffset(), room);
        } else if (frame.etherType() == EtherType.IPV6 && room >= V6_HEADER) {
            readV6(frame.payloadOffset(), room);
        }
        dataOffset = payloadOffset == ABSENT ? ABSENT : findData();
        return this;
    }

    /** 4 or 6, or {@code ABSENT} if the frame does not hold a whole IP packet. */
    public int version() {
        return version;
    }

    /** The protocol behind any extension headers, or {@code ABSENT}. */
    public int protocol() {
        return protocol;
    }

    public boolean isFragment() {
        return fragment;
    }

    /** Whether there are IPv4 options or IPv6 extension headers. */
    public boolean hasOptions() {
        return options;
    }

    /** Where the protocol's header starts; {@code ABSENT} in every fragment but the first. */
    public int payloadOffset() {
        return payloadOffset;
    }

    /** Where the data of TCP or UDP starts, or {@code ABSENT} if the packet holds no whole header of either. */
    public int dataOffset() {
        return dataOffset;
    }

    /** Where the packet ends, if there is one. */
    public int end() {
        return end;
    }

    public int sourcePort() {
        return dataOffset == ABSENT ? ABSENT : u16(bytes, payloadOffset);
    }

    public int destinationPort() {
        return dataOffset == ABSENT ? ABSENT : u16(bytes, payloadOffset + 2);
    }

    /** The type of an ICMP message in IPv4 or an ICMPv6 message in IPv6, or {@code ABSENT}. */
    public int icmpType() {
        boolean whole = payloadOffset != ABSENT && payloadOffset + SHORT_HEADER <= end;
        return whole && protocol == (version == 4 ? ICMP : ICMPV6) ? u8(bytes, payloadOffset) : ABSENT;
    }

    /** RFC 791, section 3.1. */
    private void readV4(int start, int room) {
        int header = (u8(bytes, start) & 0x0F) * 4;
        int length = u16(bytes, start + 2);
        if (u8(bytes, start) >> 4 != 4 || header < V4_HEADER || length < header || length > room) {
            return;
        }
        int fragmentation = u16(bytes, start + 6);
        version = 4;
        end = start + length;
        protocol = u8(bytes, start + 9);
        options = header > V4_HEADER;
        fragment = (fragmentation & 0x3FFF) != 0;
        payloadOffset = (fragmentation & 0x1FFF) == 0 ? start + header : ABSENT;
    }

    /** RFC 8200, sections 3 and 4. */
    private void readV6(int start, int room) {
        int length = V6_HEADER + u16(bytes, start + 4);
        if (u8(bytes, start) >> 4 != 6 || length > room) {
            return;
        }
        version = 6;
        end = start + length;
        int next = u8(bytes, start + 6);
        int at = start + V6_HEADER;
        for (int seen = 0; isExtension(next); seen++) {
            options = true;
            if (seen == MAX_EXTENSIONS || at + SHORT_HEADER > end) {
                return;
            }
            boolean fragmentHeader = next == FRAGMENT;
            fragment |= fragmentHeader;
            next = u8(bytes, at);
            if (fragmentHeader && u16(bytes, at + 2) >> 3 != 0) {
                protocol = isExtension(next) ? ABSENT : next;
                return;
            }
            at += fragmentHeader ? SHORT_HEADER : (u8(bytes, at + 1) + 1) * SHORT_HEADER;
        }
        if (at <= end) {
            protocol = next;
            payloadOffset = at;
        }
    }

    private static boolean isExtension(int next) {
        return next == HOP_BY_HOP || next == ROUTING || next == FRAGMENT || next == DESTINATION_OPTIONS;
    }

    private int findData() {
        int room = end - payloadOffset;
        if (protocol == TCP && room >= TCP_HEADER) {
            int header = (u8(bytes, payloadOffset + 12) >> 4) * 4;
            return header >= TCP_HEADER && header <= room ? payloadOffset + header : ABSENT;
        }
        return protocol == UDP && room >= SHORT_HEADER ? payloadOffset + SHORT_HEADER : ABSENT;
    }
}
