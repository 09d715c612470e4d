package org.cep.bench.demo;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.cep.bench.lab.DataPath;
import org.cep.bench.lab.DeliveryCheck;
import org.junit.jupiter.api.Test;

class DemoReportTest {
    private static final Trial.Attack WORKED = new Trial.Attack(3, 3, true, new TreeMap<>());
    private static final Trial.Attack BLOCKED = new Trial.Attack(3, 0, false, new TreeMap<>(Map.of("replay", 3L)));
    private static final Trial.Attack VANISHED = new Trial.Attack(3, 0, false, new TreeMap<>());

    @Test
    void promisedOutcomePassesOnOneScreen() {
        DemoReport report = report(trial(0, WORKED), trial(0, BLOCKED));
        assertThat(report.shortfalls()).isEmpty();
        assertThat(report.screen()).hasSizeLessThanOrEqualTo(24).allMatch(line -> line.length() <= 80);
    }

    @Test
    void anyOtherOutcomeFails() {
        assertThat(report(trial(0, WORKED), trial(0, WORKED)).screen())
                .contains("FAIL: with CEPs, the forged trip opened the breaker.")
                .noneMatch(line -> line.startsWith("PASS"));
        assertThat(report(trial(0, VANISHED), trial(0, BLOCKED)).shortfalls())
                .contains("without CEPs, the replayed trip did not open the breaker");
        assertThat(report(trial(0, WORKED), trial(0, VANISHED)).shortfalls())
                .contains("with CEPs, the forged trip had 3 frames, but the CEP counted 0");
        assertThat(report(trial(0, WORKED), trial(2, BLOCKED)).shortfalls())
                .containsExactly("with CEPs, 2 frames were lost");
        assertThat(report(trial(0, WORKED), trial(0, BLOCKED, Trial.Crash.TRIP_LOST))
                        .shortfalls())
                .containsExactly("with the CEPs' processes killed, a real fault did not open the breaker");
    }

    private static DemoReport report(Trial plain, Trial guarded) {
        return new DemoReport("HMAC-SHA256", "HMAC-SHA256", DataPath.PCAP4J, plain, guarded);
    }

    private static Trial trial(long lost, Trial.Attack attack) {
        return trial(lost, attack, Trial.Crash.NOT_TRIED);
    }

    private static Trial trial(long lost, Trial.Attack attack, Trial.Crash crash) {
        DeliveryCheck.Totals samples = new DeliveryCheck.Totals(24_000, 24_000 - lost, 0);
        return new Trial(
                samples, new DeliveryCheck.Totals(90, 90, 0), 1, List.of(2_000_000L), 50_000, attack, attack, crash);
    }
}
