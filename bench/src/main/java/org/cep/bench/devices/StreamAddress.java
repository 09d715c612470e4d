package org.cep.bench.devices;

import java.nio.ByteBuffer;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.cep.core.frame.StreamHeader;
import org.cep.core.wire.BigEndian;

/**
 * Everything in front of a GOOSE or SV APDU.
 *
 * @param tagControl the VLAN tag's priority and id, or {@link Frame#ABSENT} for no tag
 */
public record StreamAddress(MacAddress destination, MacAddress source, int tagControl, int appId) {
    /** Priority 4 and no VLAN id, which is how most devices leave the factory. */
    public static final int PRIORITY_TAG = 0x8000;

    private static final int STREAM_HEADER = 8;
    private static final int MINIMUM_FRAME = 60;

    /** Subscribers go by destination and APPID, and pay no heed to the source. */
    boolean sameStream(StreamAddress other) {
        return destination.equals(other.destination) && appId == other.appId;
    }

    byte[] frame(int etherType, byte[] apdu) {
        int tag = tagControl == Frame.ABSENT ? 0 : Frame.VLAN_TAG;
        byte[] frame = new byte[Math.max(MINIMUM_FRAME, Frame.HEADER + tag + STREAM_HEADER + apdu.length)];
        BigEndian.put48(frame, 0, destination.bits());
        BigEndian.put48(frame, 6, source.bits());
        ByteBuffer rest = ByteBuffer.wrap(frame).position(Frame.ADDRESSES);
        if (tag > 0) {
            rest.putShort((short) EtherType.VLAN).putShort((short) tagControl);
        }
        rest.putShort((short) etherType).putShort((short) appId).putShort((short) (STREAM_HEADER + apdu.length));
        rest.putInt(0).put(apdu);
        return frame;
    }

    /** A frame taken apart. Whatever follows the APDU is ignored, as a real subscriber ignores it. */
    record Parsed(StreamAddress address, Ber apdu) {}

    static Parsed parse(byte[] bytes, int length, int etherType) throws Ber.Malformed {
        if (length < Frame.HEADER) {
            throw new Ber.Malformed();
        }
        Frame frame = new Frame().wrap(bytes, length);
        int end = StreamHeader.apduEnd(frame);
        if (frame.etherType() != etherType || end == Frame.ABSENT) {
            throw new Ber.Malformed();
        }
        StreamAddress address = new StreamAddress(
                new MacAddress(frame.destination()),
                new MacAddress(frame.source()),
                frame.tagControl(),
                BigEndian.u16(bytes, frame.payloadOffset()));
        return new Parsed(address, new Ber(bytes, frame.payloadOffset() + STREAM_HEADER, end));
    }
}
