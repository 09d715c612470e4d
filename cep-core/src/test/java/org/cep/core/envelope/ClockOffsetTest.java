package org.cep.core.envelope;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClockOffsetTest {
    private static final long MILLI = 1_000_000;

    private final ClockOffset offset = new ClockOffset(new FrameSequence(0));

    @ParameterizedTest
    @ValueSource(ints = {-200, 0, 200})
    void aDayOfDriftWithNoExchangeNeverAgesAFreshFrame(int partsPerMillion) {
        offset.exchanged(0, new ClockOffset.Echo(0, 0), 0);
        for (long millis = 0; millis < 86_400_000; millis += 3_600_000) {
            long stamp = millis + millis * partsPerMillion / 1_000_000;
            assertThat(offset.leastAgeNanos(stamp, millis * MILLI)).isLessThanOrEqualTo(0);
            assertThat(offset.leastAgeNanos(stamp, millis * MILLI) + offset.doubtNanos(millis * MILLI))
                    .isGreaterThanOrEqualTo(-MILLI);
        }
    }

    @Test
    void answerThatWasHeldBackWhileTheClocksDriftedDoesNotNarrowTheDoubt() {
        offset.exchanged(0, new ClockOffset.Echo(0, 0), 100_000 * MILLI);
        // The publisher's clock has gained 20 ms meanwhile, and this frame took 30.
        offset.observe(100_020, 100_030 * MILLI);
        assertThat(offset.leastAgeNanos(100_020, 100_030 * MILLI) + offset.doubtNanos(100_030 * MILLI))
                .isGreaterThanOrEqualTo(29 * MILLI);
    }

    @Test
    void slowSampleNeverWins() {
        offset.exchanged(0, new ClockOffset.Echo(0, 0), 0);
        offset.observe(0, 900 * MILLI);
        offset.exchanged(100, new ClockOffset.Echo(50, 50), 1000 * MILLI);
        assertThat(offset.leastAgeNanos(0, 1000 * MILLI)).isBetween(998 * MILLI, 1000 * MILLI);
    }

    @Test
    void freshExchangeOverridesTheEstimateAfterThePublishersClockStoodStill() {
        offset.exchanged(0, new ClockOffset.Echo(0, 0), 0);
        assertThat(offset.leastAgeNanos(1000, 61_000 * MILLI)).isGreaterThan(59_000 * MILLI);
        offset.exchanged(1000, new ClockOffset.Echo(61_000, 1000), 61_000 * MILLI);
        assertThat(offset.leastAgeNanos(1000, 61_000 * MILLI)).isLessThanOrEqualTo(0);
        assertThat(offset.doubtNanos(61_000 * MILLI)).isLessThan(5 * MILLI);
    }
}
