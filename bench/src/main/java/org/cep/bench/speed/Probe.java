package org.cep.bench.speed;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.cep.appliance.port.Port;
import org.cep.bench.lab.Await;
import org.cep.core.frame.MacAddress;

/** Plays the publisher behind a testbed's near box and the subscriber behind its far one. */
final class Probe implements AutoCloseable {
    /** The silence before a lone frame, so that every one finds the path equally idle. */
    private static final Duration LULL = Duration.ofMillis(50);

    private static final int WARM_UP_FLOWS = 30;
    private static final Duration WARM_UP = Duration.ofMillis(1500);

    private final Testbed testbed;
    private final MacAddress source;
    private final Port from;
    private final Port to;

    Probe(Testbed testbed) {
        this.testbed = testbed;
        source = testbed.near.devices().getFirst();
        from = testbed.openDevice(testbed.near);
        to = testbed.openDevice(testbed.far);
    }

    /** Waits for the path to carry frames, and has both it and this side compiled. It sends SV only. */
    void warmUp() {
        Await.until(
                "a frame to cross the lab",
                () -> start(1, Rate.FASTEST, 1).await().lost() == 0);
        // Many short flows, so that the start and the end of one are no surprise to the compiled code.
        long deadline = System.nanoTime() + WARM_UP.toNanos();
        for (int flow = 0; flow < WARM_UP_FLOWS && System.nanoTime() - deadline < 0; flow++) {
            start(1 + flow % 2 * 7, Rate.FASTEST, flow % 3 == 0 ? 1 : 250).await();
        }
        testbed.settle();
    }

    Flow start(int streams, Rate rate, long ticks) {
        List<ProbeFrame> frames = IntStream.range(0, streams)
                .mapToObj(number -> ProbeFrame.samples(source, number, rate.asdus()))
                .toList();
        return new Flow(from, to, frames, rate.framesPerSecond(), ticks);
    }

    /** GOOSE frames on a schedule, with a VLAN tag or without. */
    Delivery goose(boolean tagged, int perSecond, Duration time) {
        System.gc();
        ProbeFrame frame = ProbeFrame.goose(source, 0);
        long ticks = Math.max(1, time.toMillis() * perSecond / 1000);
        return new Flow(from, to, List.of(tagged ? frame : frame.untagged()), perSecond, ticks).await();
    }

    /** Likewise, but timed as {@link Transit} does. */
    TransitRound trips(boolean tagged, int ticksPerTrip, Duration time) {
        ProbeFrame frame = ProbeFrame.goose(source, 0);
        return new TransitRound(from, to, tagged ? frame : frame.untagged(), ticksPerTrip).play(time);
    }

    /** Collects this process's garbage first, so that none is collected meanwhile. */
    Delivery samples(int streams, Rate rate, Duration time) {
        System.gc();
        return start(streams, rate, rate.ticksIn(time)).await();
    }

    /** The microseconds that a lone GOOSE takes, or NaN if it is lost. */
    double goose() {
        List<ProbeFrame> frame = List.of(ProbeFrame.goose(source, 0));
        Await.pause(LULL);
        return new Flow(from, to, frame, 1, 1).await().transit();
    }

    /** As {@link #goose}, for frames that are not the first: each follows a short spell of SV. */
    List<Double> ordinaryGoose(int count) {
        List<Double> times = new ArrayList<>();
        while (times.size() < count) {
            start(1, Rate.FASTEST, Rate.FASTEST.ticksIn(LULL)).await();
            times.add(goose());
        }
        return times;
    }

    @Override
    public void close() {
        from.close();
        to.close();
    }
}
