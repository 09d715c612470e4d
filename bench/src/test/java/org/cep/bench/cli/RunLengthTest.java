package org.cep.bench.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RunLengthTest {
    @ParameterizedTest
    @CsvSource({"90s,90", "20M,1200", "1h 30m,5400", "7d,604800"})
    void readsATimeWithItsUnits(String text, long seconds) {
        assertThat(new RunLength().convert(text)).hasSeconds(seconds);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "20", "0s", "-1m", "1.5h", "8d", "99999999999999999999s"})
    void refusesAnythingElse(String text) {
        assertThatThrownBy(() -> new RunLength().convert(text)).hasMessageContaining("from 1s to 7d");
    }
}
