package org.cep.fuzz;

import static org.cep.fuzz.Oracle.check;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.cep.core.bypass.Classifier;
import org.cep.core.bypass.Preset;
import org.cep.core.bypass.Rules;
import org.cep.core.bypass.Side;
import org.cep.core.envelope.Envelope;
import org.cep.core.envelope.Passed;
import org.cep.core.envelope.StreamOrder;
import org.cep.core.envelope.Verdict;
import org.cep.core.frame.Frame;
import org.cep.core.frame.IpHeader;
import org.cep.core.frame.Packets;
import org.cep.core.frame.StreamHeader;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.Rig;
import org.cep.core.wire.Problem;
import org.cep.host.capture.CaptureReader;
import org.cep.host.capture.CapturedFrame;
import org.cep.host.capture.PcapWriter;

/** Whatever a device sends is read within its length and reaches its peer unchanged; any file is a capture or refused. */
public final class FramesFuzzer {
    private static final int ENCRYPTED = 1;
    private static final int SMALL_MTU = 2;
    private static final int UNICAST = 4;
    private static final int OWN_ADDRESSES = 8;
    private static final int CAPTURE = 0x80;
    private static final Rules PRESETS =
            Rules.of(Stream.of(Preset.values()).map(Preset::rule).toList());
    private static final Rig RIG = new Rig();
    private static final Cep CLEAR = RIG.enrol("clear");
    private static final Cep HIDDEN = RIG.enrol("hidden");

    static {
        HIDDEN.choices().algorithms("AES-256-GCM");
        RIG.start();
    }

    private FramesFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        if (input.length > 0 && (input[0] & CAPTURE) != 0) {
            readCapture(Step.rest(input));
        } else if (input.length > 0 && input.length <= 1 + Frame.MAX_LENGTH) {
            byte[] frame = Step.rest(input);
            if (frame.length >= Frame.HEADER) {
                byte[] padded = Arrays.copyOf(frame, frame.length + 64);
                Arrays.fill(padded, frame.length, padded.length, (byte) 0x81);
                check(views(frame, frame.length).equals(views(padded, frame.length)), "views stop at the frame's end");
            }
            carry(input[0], frame);
        }
    }

    /** One frame of each shape. */
    static List<byte[]> samples() {
        List<byte[]> frames = new ArrayList<>();
        for (String tags : List.of("", Frames.PRIORITY_4, "88a8000581000006", "892f00400001")) {
            Stream.of(
                            Packets.goose(1, false, "IED/LLN0$GO$trip"),
                            Packets.sv(0x4000, true, "MU01") + "0001a04088fb",
                            Packets.ipv4(IpHeader.TCP, Packets.tcp(40_000, 102, Packets.SYN)),
                            Packets.ipv4(IpHeader.UDP, Packets.udp(123, 123, "23" + Packets.zeros(47))),
                            Packets.ipv6(0, "3a00" + Packets.zeros(6) + "8f" + Packets.zeros(7)),
                            "88f7 0002" + Packets.zeros(42))
                    .forEach(rest -> frames.add(Frames.of(Frames.MULTICAST, 0x0200_0000_0001L, tags + rest)));
        }
        return frames;
    }

    static List<byte[]> seeds() throws IOException {
        List<byte[]> seeds = new ArrayList<>();
        ByteArrayOutputStream pcap = new ByteArrayOutputStream();
        try (PcapWriter writer = new PcapWriter(pcap)) {
            writer.write(1, samples().getFirst(), samples().getFirst().length);
        }
        samples().forEach(frame -> seeds.add(Step.chosen(seeds.size() % 8, frame)));
        seeds.add(Step.chosen(SMALL_MTU, Frames.unicast(CLEAR, HIDDEN, 1514)));
        seeds.add(Step.chosen(CAPTURE, pcap.toByteArray()));
        // A pcapng section, an Ethernet interface that counts nanoseconds, and one packet.
        seeds.add(Step.chosen(
                CAPTURE,
                Packets.bytes("0a0d0d0a 0000001c 1a2b3c4d 00010000 ffffffffffffffff 0000001c"
                        + "00000001 00000020 00010000 00040000 00090001 09000000 00000000 00000020"
                        + "00000006 00000030 00000000 00000000 00000001 00000010 00000010" + Packets.zeros(16)
                        + "00000030")));
        return seeds;
    }

    private static List<Object> views(byte[] bytes, int length) {
        Frame frame = new Frame().wrap(bytes, length);
        IpHeader ip = new IpHeader().wrap(frame);
        StreamHeader stream = new StreamHeader().wrap(frame);
        Envelope envelope = new Envelope();
        check(frame.payloadOffset() <= length && StreamHeader.apduEnd(frame) <= length, "the APDU lies in the frame");
        check(stream.nameOffset() + stream.nameLength() <= length, "the stream's name lies in the frame");
        check(
                ip.version() == Frame.ABSENT || (ip.dataOffset() <= ip.end() && ip.end() <= length),
                "the packet lies in the frame");
        return List.of(
                List.of(
                        frame.etherType(),
                        frame.tagControl(),
                        frame.hasHsrTag(),
                        envelope.wrap(frame) && envelope.wellFormed()),
                List.of(
                        ip.version(),
                        ip.protocol(),
                        ip.sourcePort(),
                        ip.destinationPort(),
                        ip.icmpType(),
                        ip.isFragment()),
                List.of(stream.appId(), stream.simulated(), StreamOrder.streamOf(frame, stream)),
                new Classifier().first(PRESETS, Side.BUS, frame));
    }

    private static void carry(int choices, byte[] bytes) {
        Cep sender = (choices & ENCRYPTED) == 0 ? CLEAR : HIDDEN;
        Cep receiver = (choices & ENCRYPTED) == 0 ? HIDDEN : CLEAR;
        int mtu = (choices & SMALL_MTU) == 0 ? 1500 : 700;
        sender.bridge().snapshots().setBusPort(mtu, -1);
        boolean bound = bytes.length >= Frame.HEADER && (choices & OWN_ADDRESSES) == 0;
        long destination = (choices & UNICAST) == 0 ? Frames.MULTICAST : receiver.address();
        byte[] frame = bound ? Frames.withAddresses(bytes, destination, sender.address()) : bytes;

        Verdict verdict = sender.fromDevice(frame);
        List<byte[]> envelopes = sender.takeSent();
        check(verdict == Passed.SEALED || (!bound && envelopes.isEmpty()), "a bound device's frame is sealed");
        for (byte[] envelope : envelopes) {
            check(envelope.length <= mtu + Frame.HEADER + Frame.VLAN_TAG, "an envelope fits the bus");
        }
        List<byte[]> delivered = receiver.receive(envelopes);
        check(
                envelopes.isEmpty() || (delivered.size() == 1 && Arrays.equals(delivered.getFirst(), frame)),
                "a sealed frame arrives once, as it was sent");
        check(receiver.receive(List.of(frame)).isEmpty(), "a plain frame stays out");
    }

    private static void readCapture(byte[] file) throws IOException {
        try (CaptureReader reader = CaptureReader.open("fuzz", new ByteArrayInputStream(file))) {
            long number = 0;
            for (CapturedFrame frame; (frame = reader.next()) != null; number = frame.number()) {
                check(
                        frame.number() > number && frame.bytes().length <= file.length,
                        "frames come from the file, in order");
            }
        } catch (Problem problem) {
            Oracle.checkFitToPrint(problem);
        }
    }
}
