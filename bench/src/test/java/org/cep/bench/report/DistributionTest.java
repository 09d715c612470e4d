package org.cep.bench.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class DistributionTest {
    private static Distribution oneToAThousandMicros() {
        Distribution times = new Distribution();
        LongStream.rangeClosed(1, 1000).forEach(micros -> times.record(micros * 1000));
        return times;
    }

    @Test
    void figuresMatchThoseOfAKnownSeries() {
        Distribution times = oneToAThousandMicros();
        var precision = withinPercentage(0.1);
        assertThat(times.min()).isCloseTo(1, precision);
        assertThat(times.median()).isCloseTo(500, precision);
        assertThat(times.mean()).isCloseTo(500.5, precision);
        assertThat(times.deviation()).isCloseTo(Math.sqrt((1000 * 1000 - 1) / 12.0), precision);
        assertThat(times.percentile(99)).isCloseTo(990, precision);
        assertThat(times.max()).isCloseTo(1000, precision);
        assertThat(times.countWithin(Duration.ofNanos(250_000))).isEqualTo(250);
    }

    @Test
    void curveRisesToTheMaximumAndClaimsNoMoreNinesThanItHasTimes() {
        Distribution times = oneToAThousandMicros();
        List<Curve.Point> points = times.curve("").points();
        assertThat(points)
                .extracting(Curve.Point::percent)
                .isSorted()
                .startsWith(0.0)
                .endsWith(99.9);
        assertThat(points).extracting(Curve.Point::micros).isSorted().endsWith(times.max());
    }

    @Test
    void noTimesGiveNoFiguresRatherThanZeros() {
        Distribution none = new Distribution();
        assertThat(new Row().tail(none).cells.values()).hasSize(4).containsOnlyNulls();
        assertThat(none.curve("").points()).isEmpty();
    }

    @Test
    void medianOfAFewLeavesOutTheMissing() {
        assertThat(Distribution.medianOf(DoubleStream.of(9, Double.NaN, 1, 4))).isEqualTo(4);
        assertThat(Distribution.medianOf(DoubleStream.of(9, 1, 4, 2))).isEqualTo(3);
        assertThat(Distribution.medianOf(DoubleStream.of(Double.NaN))).isNaN();
    }
}
