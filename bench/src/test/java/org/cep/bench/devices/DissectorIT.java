package org.cep.bench.devices;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cep.system.faults.Observed.QUICK;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.Invocation;
import org.cep.bench.lab.Lab;
import org.cep.bench.lab.Tap;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.BigEndian;
import org.cep.host.capture.PcapWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Wireshark is the independent judge of what the simulators and the readable envelope put on the wire. */
class DissectorIT {
    private static final byte[] PRP_TRAILER = HexFormat.of().parseHex("0001a08e88fb");
    private static final List<String> FIELDS = List.of(
            "vlan.priority",
            "goose.appid",
            "goose.gocbRef",
            "goose.timeAllowedtoLive",
            "goose.stNum",
            "goose.sqNum",
            "goose.boolean",
            "sv.appid",
            "sv.svID",
            "sv.smpCnt",
            "sv.meas_value",
            "_ws.malformed",
            "_ws.expert.message");

    /** Phase A at its peak: 400 A and 63.5 kV RMS. */
    private static final String PEAK = "565685,-282843,-282843,-1,8981462,-4490731,-4490731,0";

    @TempDir
    Path folder;

    private final List<byte[]> frames = new ArrayList<>();
    private final List<String> expected = new ArrayList<>();

    @Test
    void simulatorsFramesAreValidGooseAndSampledValues() throws IOException {
        generate(Bay.SAMPLES.source(), "BAY1");
        assertThat(dissect(frames)).isEqualTo(expected);
    }

    @Test
    void readableEnvelopeIsStillValidGooseAndSampledValues() throws IOException {
        try (Lab lab = Lab.withManagementNetwork()) {
            lab.addBox("hmac", QUICK.withAlgorithm("HMAC-SHA256"));
            lab.addBox("gmac", QUICK.withAlgorithm("AES-256-GMAC"));
            lab.protect();
            for (Box box : lab.boxes()) {
                generate(box.devices().getFirst(), box.name());
                Tap wire = box.wire();
                frames.forEach(box.device()::send);
                List<byte[]> sealed = wire.take(frames.size());
                assertThat(dissect(sealed)).as(box.name()).isEqualTo(expected);
                assertThat(sealed)
                        .zipSatisfy(
                                frames,
                                (onBus, plain) -> assertThat(onBus.length).isGreaterThan(plain.length + 16));
            }
        }
    }

    /** A stream's name belongs to the first CEP that sends it, so each bay has its own. */
    private void generate(MacAddress source, String bay) {
        String gocbRef = bay + "PROT/LLN0$GO$gcbTrip";
        String svId = bay + "MU0101";
        frames.clear();
        expected.clear();
        for (int tag : List.of(StreamAddress.PRIORITY_TAG, Frame.ABSENT)) {
            String priority = tag == Frame.ABSENT ? "" : "4";
            var address = new StreamAddress(Bay.TRIP.address().destination(), source, tag, 1);
            var block = new Goose.ControlBlock(address, gocbRef, Bay.TRIP.dataSet(), Bay.TRIP.goId(), 1);
            add(
                    new Goose(block, 3000, Instant.now(), 200, 40_000, List.of(true, false)).encode(),
                    priority + "|0x0001|" + gocbRef + "|3000|200|40000|1,0||||||");

            List<byte[]> samples = new ArrayList<>();
            var stream = new StreamAddress(Bay.SAMPLES.destination(), source, tag, Bay.SAMPLES.appId());
            MergingUnit unit = new MergingUnit(
                    stream, svId, new Feeder(), (frame, length) -> samples.add(Arrays.copyOf(frame, length)));
            IntStream.rangeClosed(0, 20).forEach(_ -> unit.step());
            add(samples.getLast(), priority + "|||||||0x4000|" + svId + "|20|" + PEAK + "||");
        }
    }

    /** Adds the frame as it is, and again with a PRP trailer. */
    private void add(byte[] frame, String fields) {
        byte[] withTrailer = ByteBuffer.allocate(frame.length + PRP_TRAILER.length)
                .put(frame)
                .put(PRP_TRAILER)
                .array();
        int lsduSize =
                withTrailer.length - new Frame().wrap(frame, frame.length).payloadOffset();
        BigEndian.put16(withTrailer, frame.length + 2, 0xA000 | lsduSize);
        frames.addAll(List.of(frame, withTrailer));
        expected.addAll(List.of(fields, fields));
    }

    private List<String> dissect(List<byte[]> recorded) throws IOException {
        Path file = folder.resolve("bus.pcap");
        try (PcapWriter writer = PcapWriter.create(file)) {
            for (byte[] frame : recorded) {
                writer.write(0, frame, frame.length);
            }
        }
        return Invocation.of(
                        "tshark", "-n", "-r", file, "-o", "sv.decode_data_as_phsmeas:TRUE", "-Tfields", "-Eseparator=|")
                .with(FIELDS.stream().map(field -> "-e" + field).toArray())
                .output()
                // Wireshark 4.2 changed how it prints Booleans.
                .replace("True,False", "1,0")
                .lines()
                .toList();
    }
}
