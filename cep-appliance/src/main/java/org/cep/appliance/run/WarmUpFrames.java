package org.cep.appliance.run;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.wire.BigEndian;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.WireWriter;

/** One frame of each shape that takes its own way through the pipeline. */
final class WarmUpFrames {
    static final long MULTICAST = 0x010C_CD01_0001L;
    static final Bytes NAME = Bytes.of("rehearsal/LLN0$GO$one".getBytes(StandardCharsets.US_ASCII));
    private static final long PTP_MULTICAST = 0x011B_1900_0000L;
    private static final int UNTAGGED = -1;
    private static final int PRIORITY_4 = 0x8000;

    // The opening of each APDU, as far as the end of a gocbRef or svID of 21 bytes, and a timeAllowedToLive.
    private static final String GOOSE = "611b8015" + HexFormat.of().formatHex(NAME.array()) + "810207d0";
    private static final String SV = "601e800101a21930178015" + HexFormat.of().formatHex(NAME.array());

    private static final String IRREGULAR = "6180800141";

    private WarmUpFrames() {}

    static List<byte[]> between(long source, long peer) {
        List<byte[]> frames = new ArrayList<>();
        for (int tag : new int[] {UNTAGGED, PRIORITY_4}) {
            for (int length : new int[] {120, 150, 237}) {
                frames.add(stream(frame(MULTICAST, source, tag, EtherType.GOOSE, length), GOOSE, 0));
                frames.add(stream(frame(MULTICAST + 1, source, tag, EtherType.SV, length), SV, length == 237 ? 6 : 0));
            }
            frames.add(stream(frame(MULTICAST + 2, source, tag, EtherType.GOOSE, 700), IRREGULAR, 0));
            frames.add(frame(peer, source, tag, EtherType.IPV4, tag == UNTAGGED ? 1514 : 66));
        }
        byte[] ptp = frame(PTP_MULTICAST, source, UNTAGGED, EtherType.PTP, 60);
        ptp[Frame.HEADER + 1] = 2;
        ptp[Frame.HEADER + 3] = 44;
        frames.add(ptp);
        return frames;
    }

    private static byte[] frame(long destination, long source, int tag, int type, int length) {
        WireWriter out = new WireWriter().u48(destination).u48(source);
        if (tag != UNTAGGED) {
            out.i32(EtherType.VLAN << 16 | tag);
        }
        return Arrays.copyOf(out.u8(type >> 8).u8(type).toArray(), length);
    }

    private static byte[] stream(byte[] frame, String opening, int trailer) {
        int header = new Frame().wrap(frame, frame.length).payloadOffset();
        BigEndian.put16(frame, header + 2, frame.length - header - trailer);
        byte[] apdu = HexFormat.of().parseHex(opening);
        System.arraycopy(apdu, 0, frame, header + 8, apdu.length);
        return frame;
    }
}
