package org.cep.core.datapath;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.cep.core.alarm.Alarm;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Passed;
import org.cep.core.envelope.Verdict;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.Rig;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A trip that was held back stays out, and a fresh one never does. */
class StaleTest {
    private final Rig rig = new Rig();
    private final Cep publisher = rig.enrol("publisher");
    private final Cep subscriber = rig.enrol("subscriber");

    @BeforeEach
    void start() {
        rig.start();
    }

    @ParameterizedTest
    @CsvSource({"0, OPENED", "250, OPENED", "253, STALE", "600000, STALE"})
    void frameGetsInUntilItIsSurelyTooOld(long heldMillis, String verdict) {
        byte[] held = trip();
        rig.skipNanos(heldMillis * 1_000_000);
        assertThat(subscriber.fromBus(held)).hasToString(verdict);
        assertThat(subscriber.fromBus(trip())).isEqualTo(Passed.OPENED);
    }

    @Test
    void frameThatWaitedInAPausedPublisherIsStale() {
        rig.passMillis(2000);
        publisher.fromDevice(Frames.goose(publisher), 1000);
        assertThat(subscriber.fromBus(publisher.takeSent().getFirst())).isEqualTo(Drop.STALE);
    }

    @Test
    void delayThatCreepsUpIsStoppedEvenWithNoControlTraffic() {
        rig.wires().cut(publisher.control());
        long delayMillis = 0;
        for (Verdict verdict = Passed.OPENED; verdict == Passed.OPENED && delayMillis < 1000; delayMillis += 5) {
            byte[] held = trip();
            rig.passMillis(delayMillis);
            verdict = subscriber.fromBus(held);
        }
        assertThat(delayMillis).isBetween(250L, 270L);
    }

    @Test
    void limitWidensWithoutControlTrafficAndSaysSoUntilThatReturns() {
        assertThat(limitMillis()).isBetween(250L, 255L);
        rig.wires().cut(publisher.control());
        rig.skipNanos(Duration.ofDays(1).toNanos());
        assertThat(subscriber.fromBus(trip())).isEqualTo(Passed.OPENED);
        assertThat(limitMillis()).as("200 ppm of a day").isBetween(17_000L, 18_000L);
        assertThat(subscriber.alarms()).contains(Alarm.Kind.DELAY_LIMIT_WIDENED);

        rig.wires().mend(publisher.control());
        rig.passMillis(10_000);
        assertThat(limitMillis()).isBetween(250L, 255L);
        assertThat(subscriber.alarms()).doesNotContain(Alarm.Kind.DELAY_LIMIT_WIDENED);
    }

    @Test
    void restartedPublishersFramesAreFreshThoughItsStampsStartAgain() {
        rig.passMillis(5000);
        publisher.boot();
        rig.passMillis(100);
        assertThat(subscriber.fromBus(trip())).isEqualTo(Passed.OPENED);
    }

    private long limitMillis() {
        return subscriber.status().peers().getFirst().delayLimitNanos() / 1_000_000;
    }

    private byte[] trip() {
        return publisher.seal(Frames.goose(publisher));
    }
}
