package org.cep.bench.soak;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.cep.bench.lab.DataPath;
import org.cep.core.crypto.Algorithms;
import org.junit.jupiter.api.Test;

class SoakReportTest {
    private static final long MB = 1_000_000;

    @Test
    void growthThatEndsWithTheWarmUpPasses() throws IOException {
        SoakReport report = report(150 * MB, at -> new Footprint((80 + Math.min(at, 25)) * MB, 0, 40 - at % 3));

        assertThat(report.shortfalls()).isEmpty();
        assertThat(new ObjectMapper().readTree(report.json()).path("passed").asBoolean())
                .isTrue();
    }

    @Test
    void aLeakOfMemoryOrDescriptorsFails() {
        assertThat(report(150 * MB, at -> new Footprint(100 * MB + at * MB / 5, 0, 40))
                        .shortfalls())
                .containsExactly("relay grew by 10.0 MB; the limit is 8.0");
        assertThat(report(150 * MB, at -> new Footprint(100 * MB, 0, 40 + at / 5))
                        .shortfalls())
                .containsExactly("relay gained 10 descriptors; the limit is 5");
    }

    @Test
    void aPeakAboveTheLimitFails() {
        assertThat(report(192 * MB, _ -> new Footprint(100 * MB, 0, 40)).shortfalls())
                .isEmpty();
        assertThat(report(193 * MB, _ -> new Footprint(100 * MB, 0, 40)).screen())
                .contains("  relay reached 193.0 MB resident; the limit is 192.0");
    }

    private static SoakReport report(long peakBytes, IntFunction<Footprint> footprint) {
        Duration duration = Duration.ofMinutes(20);
        return new SoakReport(
                new Soak.Plan(duration, 1, Algorithms.standard().frames().getFirst(), DataPath.PCAP4J),
                duration,
                4800,
                Map.of(),
                List.of(new Flow.Totals("SV", 1000, 10, 0, 0, 0)),
                Map.of("relay", new SoakReport.Lives(peakBytes, 240, Map.of())),
                new SoakReport.Survivor(
                        "relay", IntStream.range(0, 100).mapToObj(footprint).toList()),
                List.of());
    }
}
