package org.cep.appliance.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BackoffTest {
    private static final long SECOND = 1_000_000_000;

    private final Backoff backoff = new Backoff();

    @Test
    void threadThatComesSecondForEachSampleIsAlwaysReadyForTheNext() {
        assertThat(LongStream.range(0, 4800).map(i -> backoff.afterMiss(false, i * SECOND / 4800)))
                .containsOnly(0L);
    }

    @Test
    void threadSleepsThroughMostOfABacklog() {
        long asleep = 0;
        for (long now = 0; now < SECOND; now += 1_500) {
            long pause = backoff.afterMiss(false, now);
            asleep += pause;
            now += pause;
        }
        assertThat(asleep).isGreaterThan(SECOND * 3 / 4);
    }

    @Test
    void threadStaysAwayForMillisecondsUnderLoad() {
        assertThat(backoff.afterMiss(true, 0)).isGreaterThan(SECOND / 1000);
    }
}
