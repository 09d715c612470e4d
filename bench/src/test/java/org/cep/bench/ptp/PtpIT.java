package org.cep.bench.ptp;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("ptp4l gives up on answers that are late")
class PtpIT {
    @Test
    void ptp4lMeasuresThePeerDelayAcrossTwoCeps() {
        Readings readings = PtpTrial.possible().getLast().run(Duration.ofSeconds(1));
        assertThat(readings.samples()).isPositive();
        assertThat(readings.delay()).isPositive();
    }
}
