package org.cep.appliance.run;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FrameRateTest {
    private static final long TICK_NANOS = 1_000_000_000 / 4800;

    private final FrameRate rate = new FrameRate(0);
    private long now;

    @Test
    void sixStreamsAndABurstOfTripsAreNeverGathered() {
        for (int tick = 0; tick < 4800; tick++) {
            send(tick == 1000 ? 6 + 100 : 6);
            assertThat(rate.isHigh(now)).isFalse();
        }
    }

    @Test
    void sixteenStreamsAreGatheredThroughAShortGapAndUntilTheyEnd() {
        for (int tick = 0; tick < 110; tick++) {
            send(16);
        }
        assertThat(rate.isHigh(now + 50_000_000)).isTrue();
        assertThat(rate.isHigh(now + 100_000_000)).isFalse();
    }

    private void send(int frames) {
        now += TICK_NANOS;
        for (int i = 0; i < frames; i++) {
            rate.countFrame(now);
        }
    }
}
