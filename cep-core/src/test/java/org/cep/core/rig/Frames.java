package org.cep.core.rig;

import java.util.Arrays;
import org.cep.core.frame.Packets;
import org.cep.core.wire.BigEndian;
import org.cep.core.wire.WireWriter;

/** What devices send, and what switches do to it. */
public final class Frames {
    public static final long MULTICAST = 0x010C_CD01_0001L;
    public static final String PRIORITY_4 = "81008000";

    private Frames() {}

    /** {@code rest} is in hexadecimal, and starts with the first tag or the EtherType. */
    public static byte[] of(long destination, long source, String rest) {
        return Packets.bytes("%012x%012x%s".formatted(destination, source, rest));
    }

    /** A frame of this length, which starts like that and goes on with bytes that differ from each other. */
    public static byte[] of(long destination, long source, String rest, int length) {
        byte[] start = of(destination, source, rest);
        byte[] frame = Arrays.copyOf(start, length);
        for (int i = start.length; i < length; i++) {
            frame[i] = (byte) (i * 31 + i / 256 + length);
        }
        return frame;
    }

    /** A tagged GOOSE frame of the stream with this APPID, whose last byte is {@code state}. */
    public static byte[] goose(Cep publisher, int appId, int state) {
        byte[] frame = of(MULTICAST, publisher.address(), PRIORITY_4 + Packets.goose(appId, false, "IED/LLN0$GO$trip"));
        frame[frame.length - 1] = (byte) state;
        return frame;
    }

    public static byte[] goose(Cep publisher) {
        return goose(publisher, 1, 0);
    }

    public static byte[] unicast(Cep from, Cep to, int length) {
        return of(to.address(), from.address(), "0800", length);
    }

    public static byte[] withoutTag(byte[] frame) {
        return new WireWriter()
                .fixed(frame, 0, 12)
                .fixed(frame, 16, frame.length)
                .toArray();
    }

    public static byte[] withTag(byte[] frame, String tag) {
        return new WireWriter()
                .fixed(frame, 0, 12)
                .fixed(Packets.bytes(tag))
                .fixed(frame, 12, frame.length)
                .toArray();
    }

    public static byte[] withTrailer(byte[] frame, String trailer) {
        return new WireWriter().fixed(frame).fixed(Packets.bytes(trailer)).toArray();
    }

    /** As a doubly attached device or a RedBox sends it on LAN 0xA or 0xB. */
    public static byte[] withPrpTrailer(byte[] frame, int sequence, int lan) {
        int size = frame.length + 6 - Packets.view(frame).payloadOffset();
        return withTrailer(frame, "%04x%x%03x88fb".formatted(sequence, lan, size % 4096));
    }

    public static byte[] withAddresses(byte[] frame, long destination, long source) {
        return new WireWriter()
                .u48(destination)
                .u48(source)
                .fixed(frame, 12, frame.length)
                .toArray();
    }

    public static byte[] flipped(byte[] frame, int bit) {
        byte[] copy = frame.clone();
        copy[bit / 8] = (byte) (copy[bit / 8] ^ 1 << bit % 8);
        return copy;
    }

    public static int keyId(byte[] envelope) {
        return BigEndian.i32(envelope, KeyHolder.header(envelope) + KeyHolder.KEY_ID);
    }
}
