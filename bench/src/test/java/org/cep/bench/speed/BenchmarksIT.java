package org.cep.bench.speed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cep.bench.speed.RoundTrips.Traffic.GOOSE;
import static org.cep.bench.speed.RoundTrips.Traffic.UDP;

import java.time.Duration;
import java.util.List;
import org.cep.bench.lab.BoxSettings;
import org.cep.bench.lab.DataPath;
import org.cep.bench.report.Section;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.parallel.Isolated;

/** Benchmarks in miniature, on one pair of CEPs. Those that leave the lab changed come last. */
@Isolated("It keeps the processor busy")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class BenchmarksIT {
    private static final Duration BRIEF = Duration.ofMillis(100);
    private static final BoxSettings QUICK_START = BoxSettings.DEFAULT.withJavaOptions("-XX:TieredStopAtLevel=1");

    private final DataPath path = DataPath.usual();
    private final Testbed testbed = Testbed.with(Saturation.onSlowBus(QUICK_START), path);

    @AfterAll
    void close() {
        testbed.close();
    }

    @Test
    @Order(1)
    void streamDeliversEveryFrameThatIsDue() {
        var plan = new Streams.Plan(List.of(new Rate(4000, 1), new Rate(2400, 6)), 2, BRIEF, 2, BRIEF);
        Streams streams = new Streams(plan, _ -> {});

        streams.measure(using("HMAC-SHA256"), testbed);

        List<Section> sections = streams.findings(List.of()).sections();
        assertThat(column(sections.getFirst(), "sent")).containsExactly("800", "480");
        assertDelivered(sections.getFirst(), testbed);
        assertThat(column(sections.getLast(), "limit")).hasSize(1);
    }

    @Test
    @Order(2)
    void floodOfTheJavaPathLeavesTheControlThreadAndTheWatchdogAtWork() {
        Flood flood = new Flood(BRIEF.dividedBy(2), _ -> {});

        flood.measure(using("AES-256-GCM"), testbed);

        Section section = flood.findings(List.of()).sections().getFirst();
        assertThat(column(section, "port")).containsExactly("none", "device", "bus");
        assertThat(column(section, "watchdog")).containsOnly("content");
        assertThat(figures(section, "sealedPerSecond").get(1)).isPositive();
        assertThat(figures(section, "droppedPerSecond").get(2)).isPositive();
    }

    @Test
    @Order(3)
    void roundTripsGiveBothTablesForEachPathAndKindOfTraffic() {
        RoundTrips trips = new RoundTrips(BRIEF.dividedBy(5), BRIEF, Duration.ZERO, _ -> {});

        trips.measure(using("AES-256-GCM"), testbed, GOOSE);
        trips.measure(using("HMAC-SHA256"), testbed, GOOSE);
        trips.measure(using("HMAC-SHA256"), testbed, UDP);

        List<Section> sections = trips.findings(List.of()).sections();
        assertThat(sections).hasSize(4);
        assertThat(column(sections.getFirst(), "path"))
                .isEqualTo(
                        path == DataPath.KERNEL
                                ? List.of("handed to af-packet", "kernel path")
                                : List.of("af-packet", "af-packet"));
        assertThat(figures(sections.getFirst(), "medianMicros")).allMatch(micros -> micros > 0);
        assertThat(column(sections.get(1), "paperPerSecond")).containsExactly("397", "486");
        assertThat(figures(sections.getLast(), "answered")).singleElement().matches(count -> count > 0);
    }

    @Test
    @Order(4)
    void saturationLosesNoTripBesideBulkInBothDirections() {
        Saturation saturation = new Saturation(BRIEF.multipliedBy(2), _ -> {});

        saturation.measure(using("HMAC-SHA256"), testbed);

        Section section = saturation.findings(List.of()).sections().getFirst();
        assertThat(column(section, "load")).containsExactly("none", "bulk", "bulk");
        assertDelivered(section, testbed);
        assertThat(figures(section, "outPercent").get(1)).isPositive();
        assertThat(figures(section, "backPercent").get(1)).isPositive();
    }

    @Test
    @Order(5)
    void fanoutKeysAndRekeysWithoutLosingAFrame() {
        Fanout fanout = new Fanout(3, BRIEF, _ -> {});

        // Not on the shaped bus: behind a queue, a veth may deliver two frames on two processors, and so swap them.
        try (Testbed unshaped = Testbed.with(QUICK_START, path)) {
            fanout.measure(
                    MeasuredSetup.of(
                            path, Algorithms.standard().frame("HMAC-SHA256").orElseThrow()),
                    unshaped);
            Section section = fanout.findings(List.of()).sections().getFirst();
            assertThat(column(section, "phase")).containsExactly("before", "keying", "keyed", "rekey");
            assertDelivered(section, unshaped);
            assertThat(figures(section, "peakMegabytes")).allMatch(megabytes -> megabytes > 0);
        }
    }

    private MeasuredSetup using(String name) {
        FrameAlgorithm algorithm = Algorithms.standard().frame(name).orElseThrow();
        testbed.switchTo(algorithm);
        return MeasuredSetup.of(path, algorithm);
    }

    /** The Java path rightly drops frames as stale when a busy machine keeps it waiting, and so does a slow probe. */
    private void assertDelivered(Section section, Testbed on) {
        assertThat(figures(section, "p99Micros")).as(section.text()).allMatch(micros -> micros > 0);
        if (path == DataPath.KERNEL) {
            assertThat(column(section, "lost"))
                    .as(() -> section.text()
                            + on.boxes().stream()
                                    .map(box -> new Admin(box).status().dropped())
                                    .toList())
                    .isEqualTo(column(section, "probeDrops"));
        }
    }

    private static List<String> column(Section section, String key) {
        return section.rows().stream().map(row -> String.valueOf(row.get(key))).toList();
    }

    private static List<Double> figures(Section section, String key) {
        return column(section, key).stream().map(Double::valueOf).toList();
    }
}
