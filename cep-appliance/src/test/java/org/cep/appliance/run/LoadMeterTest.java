package org.cep.appliance.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumSet;
import java.util.Set;
import org.cep.appliance.run.LoadMeter.Load;
import org.junit.jupiter.api.Test;

class LoadMeterTest {
    private static final long SECOND = 1_000_000_000;
    private static final int STREAM = 4800;

    private long now = Long.MAX_VALUE - SECOND;
    private final LoadMeter meter = new LoadMeter(now);

    /** The loads that were reported for these frames. */
    private Set<Load> play(int frames, int perSecond, long nanosEach) {
        Set<Load> loads = EnumSet.noneOf(Load.class);
        for (int i = 0; i < frames; i++, now += SECOND / perSecond) {
            loads.add(meter.add(1, now, now + nanosEach));
        }
        return loads;
    }

    @Test
    void sixStreamsOfCheapFramesAreLightAndSevenAreAHighRate() {
        assertThat(play(12 * STREAM, 6 * STREAM, 5_000)).containsExactly(Load.LIGHT);
        play(STREAM, 7 * STREAM, 5_000);
        assertThat(play(7 * STREAM, 7 * STREAM, 5_000)).containsExactly(Load.HIGH_RATE);
    }

    @Test
    void slowHostIsHeavilyLoadedByFewStreamsButGathersNoFrames() {
        play(STREAM, 2 * STREAM, 40_000);
        assertThat(play(2 * STREAM, 2 * STREAM, 40_000)).containsExactly(Load.HEAVY);
    }

    @Test
    void burstIsNoLoad() {
        assertThat(play(1000, 100_000, 10_000)).containsExactly(Load.LIGHT);
    }

    @Test
    void loadOutlastsAShortGapButNotALongOne() {
        play(16 * STREAM, 16 * STREAM, 10_000);
        now += SECOND / 50;
        assertThat(play(1, STREAM, 10_000)).containsExactly(Load.HIGH_RATE);
        now += SECOND / 5;
        assertThat(play(1, STREAM, 10_000)).containsExactly(Load.LIGHT);
    }
}
