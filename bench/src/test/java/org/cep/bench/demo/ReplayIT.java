package org.cep.bench.demo;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.cep.bench.lab.DataPath;
import org.cep.bench.lab.DeliveryCheck;
import org.cep.core.SharedData;
import org.cep.core.crypto.Algorithms;
import org.cep.host.capture.CaptureReader;
import org.cep.host.capture.CapturedFrame;
import org.cep.host.capture.PcapWriter;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplayIT {
    private static final List<String> CAPTURES = List.of(
            "goose-linux-sll.pcapng",
            "goose-vlan0.pcap",
            "mms.pcap",
            "prp-ptp.pcap",
            "rstp.pcap",
            "sv-9-2le-4800.pcap");

    @ParameterizedTest
    @CsvSource({"PCAP4J, AES-256-GCM", "KERNEL, HMAC-SHA256"})
    void realCapturesCrossAPairOfCepsUnchanged(DataPath path, String algorithm, @TempDir Path folder)
            throws IOException {
        Path merged = folder.resolve("merged.pcap");
        long count = 0;
        try (PcapWriter writer = PcapWriter.create(merged)) {
            for (String name : CAPTURES) {
                try (CaptureReader reader = CaptureReader.open(SharedData.file("captures/" + name))) {
                    for (CapturedFrame frame = reader.next(); frame != null; frame = reader.next()) {
                        writer.write(frame.epochNanos(), frame.bytes(), frame.bytes().length);
                        count++;
                    }
                }
            }
            byte[] header = HexFormat.of().parseHex("ffffffffffff" + "020000000001" + "88b6");
            writer.write(0, Arrays.copyOf(header, 9_000), 9_000);
            writer.write(0, Arrays.copyOf(header, 20_000), 20_000);
        }

        ReplayReport report =
                Replay.of(merged).run(Algorithms.standard().frame(algorithm).orElseThrow(), path, _ -> {});

        assertThat(report.totals())
                .as(String.join("\n", report.screen()))
                .isEqualTo(new DeliveryCheck.Totals(count + 1, count + 1, 0));
        assertThat(report.unsent()).isEqualTo(Map.of(Obstacle.TOO_LONG, new ReplayReport.Unsent(1, count + 2)));
        assertThat(report.sides())
                .allSatisfy(side -> assertThat(side.sealed())
                        .isPositive()
                        .isGreaterThanOrEqualTo(side.totals().sent()));
    }
}
