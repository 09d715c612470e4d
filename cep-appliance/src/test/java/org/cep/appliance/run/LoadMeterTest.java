package org.cep.appliance.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumSet;
import java.util.Set;
import org.cep.appliance.run.LoadMeter.Load;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoadMeterTest {
    private static final long SECOND = 1_000_000_000;
    private static final int STREAM = 4800;

    private long now = Long.MAX_VALUE - SECOND;
    private final LoadMeter meter = new LoadMeter(now);

    /** The loads that were reported for these frames. */
    private Set<Load> play(int frames, int perSecond) {
        Set<Load> loads = EnumSet.noneOf(Load.class);
        for (int i = 0; i < frames; i++, now += SECOND / perSecond) {
            meter.countFrame(now);
            loads.add(meter.load(now));
        }
        return loads;
    }

    @ParameterizedTest
    @CsvSource({"1, LIGHT", "2, LIGHT", "3, HEAVY", "6, HEAVY", "7, HIGH_RATE", "16, HIGH_RATE"})
    void steadyStreamsGiveASteadyLoad(int streams, Load load) {
        play(STREAM, streams * STREAM);
        assertThat(play(2 * streams * STREAM, streams * STREAM)).containsExactly(load);
    }

    @Test
    void burstOfTripsAmongSixStreamsIsNotGathered() {
        assertThat(play(6 * STREAM, 6 * STREAM)).doesNotContain(Load.HIGH_RATE);
        assertThat(play(100, 1_000_000)).containsExactly(Load.HEAVY);
        assertThat(play(6 * STREAM, 6 * STREAM)).containsExactly(Load.HEAVY);
    }

    @Test
    void loadOutlastsAShortGapButNotALongOne() {
        play(16 * STREAM, 16 * STREAM);
        assertThat(meter.load(now + SECOND / 50)).isEqualTo(Load.HIGH_RATE);
        assertThat(meter.load(now + SECOND / 10)).isEqualTo(Load.LIGHT);
    }
}
