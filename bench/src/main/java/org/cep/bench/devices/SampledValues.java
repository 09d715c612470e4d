package org.cep.bench.devices;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.cep.core.frame.EtherType;

/** One Sampled Values frame in the 9-2LE profile, with one ASDU or several. */
public record SampledValues(StreamAddress address, List<Sample> samples) {
    /**
     * One ASDU.
     *
     * @param channels in 9-2LE, the currents A, B, C and N in mA, then the voltages in units of 10 mV
     */
    public record Sample(String svId, int smpCnt, long confRev, int smpSynch, List<Channel> channels) {
        public Sample {
            channels = List.copyOf(channels);
        }
    }

    public record Channel(int value, int quality) {
        public static final int GOOD = 0;

        /** Good, but calculated rather than measured. */
        public static final int DERIVED = 0x2000;
    }

    public SampledValues {
        samples = List.copyOf(samples);
    }

    public byte[] encode() {
        byte[][] asdus = samples.stream().map(SampledValues::encode).toArray(byte[][]::new);
        return address.frame(
                EtherType.SV, Ber.element(0x60, Ber.ofInteger(0x80, asdus.length), Ber.element(0xA2, asdus)));
    }

    private static byte[] encode(Sample sample) {
        ByteBuffer data = ByteBuffer.allocate(8 * sample.channels().size());
        sample.channels().forEach(channel -> data.putInt(channel.value()).putInt(channel.quality()));
        return Ber.element(
                0x30,
                Ber.ofText(0x80, sample.svId()),
                Ber.ofFixed(0x82, sample.smpCnt(), 2),
                Ber.ofFixed(0x83, sample.confRev(), 4),
                Ber.ofFixed(0x85, sample.smpSynch(), 1),
                Ber.element(0x87, data.array()));
    }

    /** Empty for any frame that is not well-formed Sampled Values. */
    public static Optional<SampledValues> decode(byte[] frame, int length) {
        try {
            StreamAddress.Parsed parsed = StreamAddress.parse(frame, length, EtherType.SV);
            Ber pdu = parsed.apdu().next(0x60);
            long count = pdu.next(0x80).unsigned();
            List<Sample> samples = new ArrayList<>();
            for (Ber asdus = pdu.next(0xA2); asdus.hasMore(); ) {
                samples.add(decode(asdus.next(0x30)));
            }
            return samples.size() == count
                    ? Optional.of(new SampledValues(parsed.address(), samples))
                    : Optional.empty();
        } catch (Ber.Malformed e) {
            return Optional.empty();
        }
    }

    private static Sample decode(Ber asdu) throws Ber.Malformed {
        String svId = asdu.next(0x80).text();
        asdu.skipIf(0x81);
        int smpCnt = (int) asdu.next(0x82).unsigned(2);
        long confRev = asdu.next(0x83).unsigned(4);
        asdu.skipIf(0x84);
        int smpSynch = (int) asdu.next(0x85).unsigned(1);
        asdu.skipIf(0x86);
        List<Channel> channels = new ArrayList<>();
        for (Ber data = asdu.next(0x87); data.hasMore(); ) {
            channels.add(new Channel((int) data.unsigned(4), (int) data.unsigned(4)));
        }
        return new Sample(svId, smpCnt, confRev, smpSynch, channels);
    }
}
