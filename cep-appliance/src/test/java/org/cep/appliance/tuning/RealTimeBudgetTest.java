package org.cep.appliance.tuning;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RealTimeBudgetTest {
    private static final long MICRO = 1_000;
    private static final long MILLI = 1_000_000;

    private final List<Integer> changes = new ArrayList<>();
    private long now;
    private long cpu;
    private long realTimeCpu;
    private RealTimeBudget budget = budget(40);

    private RealTimeBudget budget(int priority) {
        return new RealTimeBudget(priority, () -> cpu, changes::add, now);
    }

    private void run(long nanos, long work, long sleep) {
        for (long end = now + nanos; now < end; ) {
            now += sleep + work;
            cpu += work;
            realTimeCpu += changes.size() % 2 == 0 ? work : 0;
            budget.account(now);
        }
    }

    @Test
    void loadUnderThreeQuartersOfACoreAndShortBurstsStayRealTime() {
        for (int i = 0; i < 10; i++) {
            run(100 * MILLI, 130 * MICRO, 70 * MICRO);
            run(16 * MILLI, 5 * MICRO, 0);
        }
        assertThat(changes).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(longs = {0, MICRO})
    void floodLosesRealTimeWithinMillisecondsThoughTheThreadSleepsBetweenFrames(long sleep) {
        run(1000 * MILLI, 0, 200 * MILLI);
        run(1000 * MILLI, 20 * MICRO, sleep);
        assertThat(changes).containsExactly(0);
        assertThat(realTimeCpu).isLessThan(26 * MILLI);
    }

    @Test
    void firstQuietTurnAfterAFloodRestoresRealTime() {
        run(1000 * MILLI, 5 * MICRO, 0);
        run(1, 0, 200 * MILLI);
        assertThat(changes).containsExactly(0, 40);
    }

    @ParameterizedTest
    @ValueSource(longs = {2, 18, 22, 60})
    void burstsGetNoMoreThanAboutThreeQuartersOfACoreInRealTime(long burstMillis) {
        while (now < 5000 * MILLI) {
            run(burstMillis * MILLI, 5 * MICRO, 0);
            run(1, 0, burstMillis * MILLI / 6);
        }
        assertThat((double) realTimeCpu / now).isLessThan(0.78);
    }

    @Test
    void ordinaryThreadIsLeftAlone() {
        budget = budget(0);
        run(100 * MILLI, 5 * MICRO, 0);
        run(1000 * MILLI, 0, 200 * MILLI);
        assertThat(changes).isEmpty();
    }
}
