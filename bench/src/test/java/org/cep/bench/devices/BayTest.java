package org.cep.bench.devices;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class BayTest {
    private final Feeder feeder = new Feeder();
    private final IoBox ioBox = new IoBox(Bay.TRIP, feeder);
    private final List<Boolean> outputs = new ArrayList<>();
    private final Relay relay = new Relay(Bay.SAMPLES, Bay.SV_ID, trip -> {
        outputs.add(trip);
        tell(Bay.TRIP, outputs.size(), trip);
    });
    private final MergingUnit cepId = new MergingUnit(Bay.SAMPLES, Bay.SV_ID, feeder, (frame, length) -> {
        relay.receive(frame, length);
        return true;
    });

    @Test
    void loadCurrentNeverTrips() {
        run(2 * MergingUnit.FRAMES_PER_SECOND);
        assertThat(outputs).isEmpty();
    }

    @Test
    void faultOpensTheBreakerWhichClearsItAndResetsTheRelay() {
        run(Feeder.SAMPLES_PER_CYCLE);
        feeder.fault();
        run(Feeder.SAMPLES_PER_CYCLE / 4);
        assertThat(feeder.breakerOpen()).isTrue();
        assertThat(feeder.faulted()).isTrue();
        run(3 * Feeder.SAMPLES_PER_CYCLE);
        assertThat(feeder.faulted()).isFalse();
        assertThat(outputs).containsExactly(true, false);
    }

    @Test
    void ioBoxActsOnceOnEachStateOfItsOwnStream() {
        tell(new Goose.ControlBlock(Bay.TRIP.address(), "BAY2PROT/LLN0$GO$gcbTrip", "", "", 1), 5, true);
        assertThat(feeder.breakerOpen()).isFalse();
        tell(Bay.TRIP, 5, true);
        assertThat(feeder.breakerOpen()).isTrue();
        feeder.closeBreaker();
        tell(Bay.TRIP, 5, true);
        assertThat(feeder.breakerOpen()).isFalse();
    }

    @Test
    void changeOfStateRestartsTheRetransmissionCurve() throws InterruptedException {
        BlockingQueue<Goose> sent = new LinkedBlockingQueue<>();
        try (var publisher = new GoosePublisher(
                Bay.TRIP,
                (frame, length) -> sent.add(Goose.decode(frame, length).orElseThrow()))) {
            publisher.start(List.of(false));
            publisher.publish(List.of(true));
            for (long sqNum = 0; sqNum < 4; ) {
                Goose goose = sent.poll(1, TimeUnit.MINUTES);
                if (goose.values().getFirst()) {
                    assertThat(List.of(goose.stNum(), goose.sqNum(), goose.timeAllowedToLiveMillis()))
                            .containsExactly(2L, sqNum, 12L << sqNum);
                    sqNum++;
                }
            }
        }
    }

    private void tell(Goose.ControlBlock block, long stNum, boolean trip) {
        byte[] frame = new Goose(block, 12, Instant.EPOCH, stNum, 0, List.of(trip)).encode();
        ioBox.receive(frame, frame.length);
    }

    private void run(int samples) {
        for (int i = 0; i < samples; i++) {
            cepId.step();
        }
    }
}
