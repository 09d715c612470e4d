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

/** Benchmarks in miniature, from the command line to the files. Those that can share a lab are in BenchmarksIT. */
@Isolated("It keeps the processor busy")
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
    void transitGivesEachLoadForEachContender() throws IOException {
        JsonNode section = run(bench(
                                "transit",
                                "--peers",
                                "bridge",
                                "--path",
                                DataPath.usual(),
                                "--rounds",
                                1,
                                "--duration",
                                "50ms",
                                "--sender-core",
                                0)
                        .with(QUICK.toArray()))
                .get(0);
        List<String> paths =
                List.of("Kernel bridge", DataPath.usual() == DataPath.KERNEL ? "kernel path" : "af-packet");
        assertThat(column(section, "path")).hasSize(3 * paths.size()).hasSameElementsAs(paths);
        assertThat(section.required("plots"))
                .hasSize(3)
                .allSatisfy(plot -> assertThat(plot.required("curves")).hasSameSizeAs(paths));
        assertPositive(section, "medianMicros");
        assertThat(section.required("rows"))
                .as("a path that needs no processor of its own loses nothing, however busy the machine is")
                .filteredOn(row -> !row.required("path").asText().equals("af-packet"))
                .allMatch(row -> row.required("lost").asLong() == 0);
        assertThat(out).isDirectoryContaining("glob:**/transit-*-plot3.svg");
    }

    @Test
    void microSealsAndOpensUnderKeysFromRealHandshakes() throws IOException {
        JsonNode sections = run(bench("micro", "--only", "envelopes", "--algorithm", "AES-256-GCM")
                .with(BRIEF.toArray()));
        assertPositive(sections.get(0), "sealNanos");
        assertPositive(sections.get(0), "openNanos");
    }
}
