package org.cep.bench.speed;

import java.time.Duration;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.cep.appliance.port.FrameSource;
import org.cep.appliance.port.Port;
import org.cep.appliance.tuning.Scheduling;
import org.cep.bench.lab.Await;
import org.cep.bench.report.Distribution;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.cep.host.linux.KernelClock;

/**
 * Trips, alone or among SV streams. A frame carries the time just before it was sent, and the kernel
 * stamps its arrival, so the probe's own wake-ups are in no figure.
 */
final class TransitRound {
    /** The part of a trip's time that the network may take. */
    static final Duration BUDGET = Duration.ofNanos(600_000);

    private static final Duration STRAGGLERS = Duration.ofSeconds(1);

    final Distribution delay = new Distribution();

    private final Port from;
    private final FrameSource to;
    private final ProbeFrame trip;
    private final int ticksPerTrip;
    private final ProbeFrame[] samples;
    private final KernelClock wall = KernelClock.wall();
    private final long startWallNanos = wall.nanos();
    private final byte[] buffer = new byte[Frame.MAX_LENGTH];
    private final Frame frame = new Frame();
    private long sent;

    /** A hundred trips a second among this many streams. */
    TransitRound(Port from, Port to, MacAddress source, int streams) {
        this(
                from,
                to,
                ProbeFrame.goose(source, 0),
                Rate.FASTEST.framesPerSecond() / 100,
                IntStream.range(0, streams)
                        .mapToObj(number -> ProbeFrame.samples(source, number, 1))
                        .toArray(ProbeFrame[]::new));
    }

    /** A tick is the period of the fastest stream. */
    TransitRound(Port from, Port to, ProbeFrame trip, int ticksPerTrip, ProbeFrame... samples) {
        this.from = from;
        this.to = to.frameSource();
        this.trip = trip;
        this.ticksPerTrip = ticksPerTrip;
        this.samples = samples;
    }

    /** Returns when this time is over. */
    TransitRound play(Duration time) {
        return play(time, OptionalInt.empty());
    }

    /** On veth a frame arrives on the core that sent it, so a sender that keeps to one stands in for an adapter's interrupt. */
    TransitRound play(Duration time, OptionalInt senderCore) {
        System.gc();
        return Await.result(CompletableFuture.supplyAsync(
                () -> run(time, senderCore),
                Thread.ofPlatform().name("publisher").daemon()::start));
    }

    private TransitRound run(Duration time, OptionalInt senderCore) {
        senderCore.ifPresent(Scheduling::pin);
        Kernel.wakePunctually();
        long ticks = Rate.FASTEST.ticksIn(time);
        long start = System.nanoTime();
        for (long tick = 0; tick < ticks; tick += samples.length == 0 ? ticksPerTrip : 1) {
            long due = start + tick * 1_000_000_000 / Rate.FASTEST.framesPerSecond();
            for (long early = due - System.nanoTime(); early > 0; early = due - System.nanoTime()) {
                LockSupport.parkNanos(early);
            }
            // Before a send, so that reading competes with no frame that is under way.
            collect();
            for (ProbeFrame stream : samples) {
                send(stream);
            }
            if (tick % ticksPerTrip == 0) {
                send(trip);
            }
        }
        Await.within(STRAGGLERS, () -> {
            collect();
            return lost() <= 0;
        });
        return this;
    }

    long sent() {
        return sent;
    }

    long lost() {
        return sent - delay.count();
    }

    /** A frame that never came is late too. */
    double percentLate() {
        return 100 - 100.0 * delay.countWithin(BUDGET) / sent;
    }

    private void send(ProbeFrame stream) {
        byte[] bytes = stream.with(wall.nanos());
        from.send(bytes, bytes.length);
        sent++;
    }

    private void collect() {
        while (to.look() != 0) {
            int length = to.take(0, buffer);
            if (length >= Frame.HEADER) {
                long stamp = trip.stampOf(frame.wrap(buffer, length));
                for (ProbeFrame stream : samples) {
                    stamp = Math.max(stamp, stream.stampOf(frame));
                }
                if (stamp >= startWallNanos) {
                    delay.record(to.receivedWallNanos(0) - stamp);
                }
            }
        }
    }
}
