package org.cep.appliance.port;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArrivalClockTest {
    private static final long MILLI = 1_000_000;
    private static final long HOUR = 3_600_000 * MILLI;

    private long raw = 5 * HOUR;
    private long wall = 490_000 * HOUR;
    private final ArrivalClock clock = new ArrivalClock(() -> wall, () -> raw);

    private void pass(long nanos) {
        raw += nanos;
        wall += nanos;
    }

    private long age(long stamp) {
        return raw - clock.arrivalNanos(stamp, raw);
    }

    @Test
    void framesThatWaitedAreAsOldAsTheirWait() {
        long first = wall;
        pass(400 * MILLI);
        long second = wall;
        pass(600 * MILLI);
        assertThat(List.of(age(first), age(second), age(wall))).containsExactly(1000 * MILLI, 600 * MILLI, 0L);
    }

    @ParameterizedTest
    @ValueSource(longs = {HOUR, -HOUR})
    void stepOfTheWallClockAgesNoFrame(long step) {
        pass(HOUR);
        long before = wall;
        wall += step;
        pass(2 * MILLI);
        assertThat(age(before)).isBetween(0L, 2 * MILLI);
        assertThat(age(wall)).isZero();
    }

    @ParameterizedTest
    @ValueSource(longs = {HOUR, -HOUR})
    void waitsAreSeenAgainOnceThePortHasBeenEmptyAfterAStep(long step) {
        wall += step;
        clock.foundEmpty();
        pass(200 * MILLI);
        clock.foundEmpty();
        long stamp = wall;
        pass(1000 * MILLI);
        assertThat(age(stamp)).isEqualTo(1000 * MILLI);
    }

    @Test
    void frameIsNoOlderThanTheOneBeforeIt() {
        pass(HOUR);
        age(wall);
        pass(MILLI / 10);
        assertThat(age(0)).isEqualTo(MILLI / 10);
    }

    @Test
    void noMixOfStepsSlewsAndBacklogsMakesAFrameOlderThanItIs() {
        record Waiting(long stamp, long arrival) {}
        SplittableRandom random = new SplittableRandom(1);
        Queue<Waiting> port = new ArrayDeque<>();
        int seenOld = 0;
        for (int turn = 0; turn < 100_000; turn++) {
            // Between two turns the wall clock runs fast or slow, and may be stepped the same way.
            int sign = random.nextBoolean() ? 1 : -1;
            for (int event = 0; event < 3; event++) {
                long nanos = random.nextLong(100 * MILLI);
                pass(nanos);
                wall += sign * (nanos / 12 + (random.nextInt(50) == 0 ? random.nextLong(HOUR) : 0));
                if (random.nextInt(4) == 0) {
                    port.add(new Waiting(wall, raw));
                }
            }
            Waiting frame = port.poll();
            if (frame == null) {
                clock.foundEmpty();
            } else {
                long arrival = clock.arrivalNanos(frame.stamp, raw);
                assertThat(arrival).isBetween(frame.arrival, raw);
                seenOld += raw - arrival > 250 * MILLI ? 1 : 0;
            }
        }
        assertThat(seenOld).isPositive();
    }
}
