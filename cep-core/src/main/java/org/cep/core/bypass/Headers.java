package org.cep.core.bypass;

import static org.cep.core.frame.Frame.ABSENT;

import org.cep.core.frame.Frame;
import org.cep.core.frame.IpHeader;
import org.cep.core.frame.SimulationFlag;
import org.cep.core.frame.StreamHeader;
import org.cep.core.wire.BigEndian;

/** Reads what rules ask about one frame. A header is parsed when it is first asked for, and only once. */
final class Headers {
    private final IpHeader ip = new IpHeader();
    private final StreamHeader stream = new StreamHeader();
    private Frame frame = new Frame();
    private boolean ipParsed;
    private boolean streamParsed;

    void wrap(Frame next) {
        frame = next;
        ipParsed = false;
        streamParsed = false;
    }

    long read(FieldReader reader) {
        return reader instanceof FieldReader.OfBytes bytes
                ? word(bytes.anchor(), bytes.offset(), bytes.size(), bytes.mask())
                : number(((FieldReader.OfField) reader).field());
    }

    int number(Field field) {
        return switch (field) {
            case ETHERTYPE -> frame.etherType();
            case VLAN_ID -> frame.hasVlanTag() ? frame.tagControl() & 0x0FFF : ABSENT;
            case VLAN_PRIORITY -> frame.hasVlanTag() ? frame.tagControl() >> 13 : ABSENT;
            case IP_VERSION -> ip().version();
            case IP_PROTOCOL -> ip().protocol();
            case IP_FRAGMENT -> flag(ip().version(), ip.isFragment());
            case IP_OPTIONS -> flag(ip().version(), ip.hasOptions());
            case SOURCE_PORT -> ip().sourcePort();
            case DESTINATION_PORT -> ip().destinationPort();
            case ICMP_TYPE -> ip().icmpType();
            case APPID -> stream().appId();
            case SIMULATED -> flag(stream().appId(), stream.simulated());
            case PDU_SIMULATED -> flag(stream().appId(), SimulationFlag.isInPdu(frame));
            case NAME_LENGTH -> stream().nameOffset() == ABSENT ? ABSENT : stream.nameLength();
        };
    }

    /** Up to seven bytes as a number, with only the mask's bits kept, or {@code ABSENT}. */
    long word(OffsetBase anchor, int offset, int size, long mask) {
        int start = start(anchor);
        int at = start + offset;
        if (start == ABSENT || at + size > end(anchor)) {
            return ABSENT;
        }
        byte[] bytes = frame.bytes();
        if (at + Long.BYTES <= bytes.length) {
            return BigEndian.i64(bytes, at) >>> (Long.SIZE - size * Byte.SIZE) & mask;
        }
        long word = 0;
        for (int i = 0; i < size; i++) {
            word = word << Byte.SIZE | BigEndian.u8(bytes, at + i);
        }
        return word & mask;
    }

    private int start(OffsetBase anchor) {
        return switch (anchor) {
            case FRAME -> 0;
            case PAYLOAD -> frame.payloadOffset();
            case IP_PAYLOAD -> ip().payloadOffset();
            case DATA -> ip().dataOffset();
            case NAME -> stream().nameOffset();
        };
    }

    private int end(OffsetBase anchor) {
        return switch (anchor) {
            case FRAME, PAYLOAD -> frame.length();
            case IP_PAYLOAD, DATA -> ip().end();
            case NAME -> stream().nameOffset() + stream.nameLength();
        };
    }

    private static int flag(int header, boolean set) {
        return header == ABSENT ? ABSENT : set ? 1 : 0;
    }

    private IpHeader ip() {
        if (!ipParsed) {
            ipParsed = true;
            ip.wrap(frame);
        }
        return ip;
    }

    private StreamHeader stream() {
        if (!streamParsed) {
            streamParsed = true;
            stream.wrap(frame);
        }
        return stream;
    }
}
