package org.cep.appliance.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WatchdogTest {
    private static final int CHECKS = 3 * 1000 / Watchdog.CHECK_MILLIS;

    private final List<String> faults = new ArrayList<>();
    private final Watchdog watchdog = new Watchdog(faults::add);
    private final AtomicLong progress = new AtomicLong();

    @BeforeEach
    void watch() {
        watchdog.watch("outbound", new AtomicLong()::incrementAndGet, 3);
        watchdog.watch("inbound", progress::get, 3);
    }

    @Test
    void stalledThreadIsNamedOnce() {
        check(CHECKS - 1);
        assertThat(faults).isEmpty();
        check(2 * CHECKS);
        assertThat(faults).containsExactly("the inbound thread has been stalled for 3 s");
    }

    @Test
    void slowThreadIsLeftAlone() {
        for (int i = 0; i < 10; i++) {
            check(CHECKS - 1);
            progress.incrementAndGet();
        }
        assertThat(faults).isEmpty();
    }

    @Test
    void supervisorIsToldNothingOnceAThreadHasStalledOrTheChecksHaveStopped() {
        check(1);
        assertThat(watchdog.isContent()).isTrue();
        assertThat(watchdog.isContent()).isFalse();
        check(CHECKS);
        assertThat(watchdog.isContent()).isFalse();
    }

    private void check(int times) {
        IntStream.range(0, times).forEach(_ -> watchdog.check());
    }
}
