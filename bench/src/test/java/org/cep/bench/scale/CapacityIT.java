package org.cep.bench.scale;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.cep.bench.speed.Findings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("Its CEPs must connect within their deadlines")
class CapacityIT {
    @Test
    void everyChangeReachesEveryCepOfItsBus() {
        Findings findings = new Capacity(
                        new Capacity.Plan(12, 60, 2, Duration.ofMillis(500), Duration.ofMillis(100), 1), _ -> {})
                .run();

        assertThat(findings.sections().getFirst().rows())
                .extracting(row -> String.valueOf(row.get("phase")))
                .containsExactly("fill", "connect", "steady", "changes");
        assertThat(findings.sections().getLast().rows())
                .extracting(row -> row.get("change") + " " + row.get("reached"))
                .containsExactly("revocation 5", "one stream 5", "enrolment 5");
    }
}
