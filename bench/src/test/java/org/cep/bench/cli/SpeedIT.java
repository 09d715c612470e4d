package org.cep.bench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.BoxSettings;
import org.cep.bench.lab.Daemon;
import org.cep.bench.lab.DataPath;
import org.cep.bench.lab.Host;
import org.cep.bench.lab.Invocation;
import org.cep.bench.lab.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** Each benchmark in miniature. */
@Isolated("A benchmark may lose no frame at its full rate")
class SpeedIT {
    private static final List<String> BRIEF = List.of("--duration", "100ms", "--warm-up", "20ms");
    private static final List<String> QUICK = List.of("--java-options=-XX:TieredStopAtLevel=1");

    @TempDir
    private Path out;

    private static Invocation bench(Object... words) {
        return Invocation.of(Invocation.program("cep-bench")).with(words);
    }

    /** Runs a benchmark, and returns the sections of its JSON. */
    private JsonNode run(Invocation benchmark) throws IOException {
        String screen = benchmark.with("--out", out).output();
        try (var files = Files.newDirectoryStream(out, "*.json")) {
            JsonNode results =
                    new ObjectMapper().readTree(files.iterator().next().toFile());
            assertThat(results.at("/machine/cores").intValue()).isPositive();
            assertThat(results.findValues("lost"))
                    .allMatch(lost -> lost.asText().equals("0") || lost.asText().equals("Lost"), screen);
            String title = results.at("/sections/0/title").asText();
            assertThat(screen).contains(title);
            assertThat(out.resolve("report.html")).content().contains(title.replace("'", "&#39;"));
            return results.required("sections");
        }
    }

    private static List<String> column(JsonNode section, String key) {
        return section.required("rows")
                .valueStream()
                .map(row -> row.required(key).asText())
                .toList();
    }

    private static void assertPositive(JsonNode section, String key) {
        assertThat(column(section, key))
                .isNotEmpty()
                .allMatch(cell -> Double.parseDouble(cell) > 0, key + " is positive");
    }

    @Test
    void rttGivesBothTablesForBothKindsOfTraffic() throws IOException {
        JsonNode sections = run(
                bench("rtt", "--peers", "bridge", "--path", DataPath.usual(), "--algorithm", "HMAC-SHA256,AES-256-GCM")
                        .with(BRIEF.toArray()));
        assertThat(sections)
                .hasSize(4)
                .allSatisfy(section ->
                        assertThat(column(section, "algorithm")).containsExactly("none", "HMAC-SHA256", "AES-256-GCM"));
        assertPositive(sections.get(0), "medianMicros");
        assertPositive(sections.get(3), "answered");
        assertThat(column(sections.get(3), "paperPerSecond")).containsExactly("1412", "486", "397");
    }

    @Test
    void rttMeasuresAMirrorOnAnotherHost() throws IOException {
        try (Lab lab = Lab.open()) {
            Host near = lab.addBox("near", BoxSettings.DEFAULT).host();
            Box far = lab.addBox("far", BoxSettings.DEFAULT);
            Object[] ends = {"--interface", "bus0", "--udp", far.endpoint()};
            Daemon mirror = far.host()
                    .daemon(
                            "the mirror",
                            () -> far.host()
                                    .product("cep-bench", "")
                                    .with("mirror")
                                    .with(ends));
            mirror.start();
            mirror.awaitLog("Mirroring");
            JsonNode sections = run(near.product("cep-bench", "")
                    .with("rtt", "--label", "bay 7")
                    .with(ends)
                    .with(BRIEF.toArray()));
            assertThat(sections)
                    .hasSize(4)
                    .allSatisfy(section -> assertThat(column(section, "path")).containsExactly("bay 7"));
            assertPositive(sections.get(1), "answered");
            assertPositive(sections.get(3), "answered");
        }
    }

    @Test
    void streamDeliversEveryFrameThatIsDue() throws IOException {
        JsonNode sections = run(
                bench("stream", "--peers", "none", "--capture", "af-packet", "--rate", "4000,2400x6", "--streams", 2)
                        .with("--duration", "100ms", "--max-streams", 2, "--trial", "50ms"));
        assertThat(column(sections.get(0), "sent")).containsExactly("800", "480");
        assertPositive(sections.get(0), "p99Micros");
        assertThat(column(sections.get(1), "limit")).hasSize(1);
    }

    @Test
    void transitGivesEachLoadForEachContender() throws IOException {
        JsonNode section = run(bench("transit", "--peers", "bridge", "--rounds", 1, "--duration", "50ms")
                        .with(QUICK.toArray()))
                .get(0);
        List<String> paths = DataPath.usual() == DataPath.KERNEL
                ? List.of("Kernel bridge", "kernel path", "af-packet")
                : List.of("Kernel bridge", "af-packet");
        assertThat(column(section, "path")).hasSize(3 * paths.size()).hasSameElementsAs(paths);
        assertThat(section.required("plots"))
                .hasSize(3)
                .allSatisfy(plot -> assertThat(plot.required("curves")).hasSameSizeAs(paths));
        assertPositive(section, "medianMicros");
    }

    @Test
    void floodLeavesTheControlThreadTheWatchdogAndTheHostAtWork() throws IOException {
        JsonNode section =
                run(bench("flood", "--duration", "50ms").with(QUICK.toArray())).get(0);
        assertThat(column(section, "port")).containsExactly("none", "device", "bus");
        assertThat(column(section, "watchdog")).containsOnly("content");
        assertThat(section.at("/rows/1/sealedPerSecond").asLong()).isPositive();
        assertThat(section.at("/rows/2/droppedPerSecond").asLong()).isPositive();
    }

    @Test
    void saturateLosesNoTripBesideBulkInBothDirections() throws IOException {
        JsonNode section = run(bench("saturate", "--peers", "none", "--duration", "200ms")
                        .with(QUICK.toArray()))
                .get(0);

        assertThat(column(section, "load")).containsExactly("none", "bulk", "bulk");
        assertPositive(section, "p99Micros");
        assertThat(List.of("outPercent", "backPercent"))
                .allSatisfy(key ->
                        assertThat(section.at("/rows/1/" + key).asDouble()).isPositive());
    }

    @Test
    void microSealsAndOpensUnderKeysFromRealHandshakes() throws IOException {
        JsonNode sections = run(bench("micro", "--only", "envelopes", "--algorithm", "AES-256-GCM")
                .with(BRIEF.toArray()));
        assertPositive(sections.get(0), "sealNanos");
        assertPositive(sections.get(0), "openNanos");
    }

    @Test
    void fanoutKeysAndRekeysWithoutLosingAFrame() throws IOException {
        JsonNode sections = run(bench("fanout", "--subscribers", 3, "--duration", "100ms"));
        assertThat(column(sections.get(0), "phase")).containsExactly("before", "keying", "keyed", "rekey");
        assertPositive(sections.get(0), "peakMegabytes");
    }
}
