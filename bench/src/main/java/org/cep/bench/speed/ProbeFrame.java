package org.cep.bench.speed;

import java.time.Instant;
import java.util.Collections;
import java.util.Locale;
import java.util.stream.IntStream;
import org.cep.bench.devices.Goose;
import org.cep.bench.devices.SampledValues;
import org.cep.bench.devices.StreamAddress;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.BigEndian;
import org.cep.core.wire.WireWriter;

/**
 * A well-formed frame with eight bytes that a probe may overwrite: a GOOSE's time, or an SV frame's last channel.
 */
final class ProbeFrame {
    private static final int PAYLOAD = Frame.HEADER + Frame.VLAN_TAG;
    private static final int CHANNELS = 8;

    /** The tag and length of a GOOSE's time. */
    private static final int TIME_HEADER = 0x8408;

    private final byte[] own;
    private final int payload;

    // Counted from behind the EtherType, because a switch may strip the tag.
    private final int stampAt;

    private ProbeFrame(byte[] own, int stampAt) {
        this.own = own;
        payload = new Frame().wrap(own, own.length).payloadOffset();
        this.stampAt = stampAt;
    }

    /** The number, from 0 to 511, picks the destination, the APPID and the gocbRef. */
    static ProbeFrame goose(MacAddress source, int number) {
        var block = new Goose.ControlBlock(
                address(0x010C_CD01_0000L, source, number, 0x3E00),
                String.format(Locale.ROOT, "CEPBENCHLD0/LLN0$GO$Pr%03d", number),
                "CEPBENCHLD0/LLN0$Probe",
                "CepBench",
                1);
        byte[] frame = new Goose(block, 2000, Instant.EPOCH, 1, 0, Collections.nCopies(CHANNELS, false)).encode();
        int time = PAYLOAD;
        while (BigEndian.u16(frame, time) != TIME_HEADER) {
            time++;
        }
        return new ProbeFrame(frame, time + 2 - PAYLOAD);
    }

    static ProbeFrame samples(MacAddress source, int number, int asdus) {
        var channels = Collections.nCopies(CHANNELS, new SampledValues.Channel(0, SampledValues.Channel.GOOD));
        String svId = String.format(Locale.ROOT, "BENCHMU%03d", number);
        byte[] frame = new SampledValues(
                        address(0x010C_CD04_0000L, source, number, 0x4000),
                        IntStream.range(0, asdus)
                                .mapToObj(count -> new SampledValues.Sample(svId, count, 1, 2, channels))
                                .toList())
                .encode();
        return new ProbeFrame(frame, frame.length - Long.BYTES - PAYLOAD);
    }

    private static StreamAddress address(long firstGroup, MacAddress source, int number, int firstAppId) {
        return new StreamAddress(
                new MacAddress(firstGroup + number), source, StreamAddress.PRIORITY_TAG, firstAppId + number);
    }

    ProbeFrame untagged() {
        return new ProbeFrame(
                new WireWriter()
                        .fixed(own, 0, Frame.ADDRESSES)
                        .fixed(own, payload - 2, own.length)
                        .toArray(),
                stampAt);
    }

    /** The one array of this frame, with the stamp written into it. */
    byte[] with(long stamp) {
        BigEndian.put64(own, payload + stampAt, stamp);
        return own;
    }

    /** The stamp of a frame of this stream, or -1 for any other frame. */
    long stampOf(Frame frame) {
        int at = frame.payloadOffset();
        boolean ours = frame.length() >= at + stampAt + Long.BYTES
                && frame.destination() == BigEndian.u48(own, 0)
                && frame.etherType() == BigEndian.u16(own, payload - 2)
                && BigEndian.i32(frame.bytes(), at) == BigEndian.i32(own, payload);
        return ours ? BigEndian.i64(frame.bytes(), at + stampAt) : -1;
    }
}
