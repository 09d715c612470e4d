package org.cep.bench.ptp;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ReadingsTest {
    @Test
    void wholeLinesOfTheLogBecomeStatistics() {
        String log = """
                ptp4l[1.0]: port 1: LISTENING to UNCALIBRATED on RS_SLAVE
                ptp4l[1.1]: master offset      -3000 s0 freq   +1234 path delay     50000
                ptp4l[1.2]: master offset       1000 s0 freq -123456 path delay     52000
                ptp4l[1.3]: master offset     900000 s0 freq      +0 path delay     5""";
        String answers = answer(0, 0) + answer(-3000, 11).repeat(2) + answer(1000, 12);
        assertThat(Readings.of("bridge", Readings.delays(log), Readings.offsets(answers)))
                .isEqualTo(new Readings("bridge", 2, 52000, -1000, 2000, 3000, 3000));
    }

    private static String answer(long offset, long arrival) {
        return "\t\tmaster_offset              " + offset + "\n\t\tingress_time               " + arrival + "\n";
    }
}
