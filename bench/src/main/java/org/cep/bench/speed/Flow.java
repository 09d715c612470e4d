package org.cep.bench.speed;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.cep.appliance.port.Port;
import org.cep.bench.report.Distribution;
import org.cep.core.frame.Frame;

/**
 * Streams that are sent by the clock, whatever becomes of them. At each tick every stream sends one frame, as merging
 * units with a common time source do. A stamp holds the flow's number, the tick and nothing else: when a frame was due
 * follows from its tick.
 */
final class Flow {
    static final int MAX_STREAMS = 256;

    private static final int TICK_BITS = 40;

    /** Follows the frames, so once it has arrived no more of them will. */
    private static final long END = (1L << TICK_BITS) - 1;

    /** As a number of ticks: until it is stopped. */
    static final long ENDLESS = END - 1;

    private static final long LEAD_NANOS = 2_000_000;
    private static final long END_REPEAT_MILLIS = 50;
    private static final int END_REPEATS = 200;
    private static final AtomicInteger NUMBERS = new AtomicInteger();

    private final Port from;
    private final Port to;
    private final ProbeFrame[] streams;
    private final double periodNanos;
    private final long ticks;
    private final long label = (long) NUMBERS.incrementAndGet() << TICK_BITS;
    private final Arrivals arrivals;
    private final Distribution delay = new Distribution();
    private final Distribution lateness = new Distribution();
    private final byte[] buffer = new byte[Frame.MAX_LENGTH];
    private final Frame frame = new Frame();
    private final CountDownLatch received = new CountDownLatch(1);
    private final long dropsBefore;
    private final CompletableFuture<Void> receiver;
    private final CompletableFuture<Long> sender;
    private volatile long startNanos;
    private volatile boolean stopped;
    private volatile boolean abandoned;

    /** Starts at once. Stream number N must be at index N. */
    Flow(Port from, Port to, List<ProbeFrame> streams, int ticksPerSecond, long ticks) {
        this.from = from;
        this.to = to;
        this.streams = streams.toArray(ProbeFrame[]::new);
        this.ticks = ticks;
        periodNanos = 1e9 / ticksPerSecond;
        arrivals = new Arrivals(streams.size());
        dropsBefore = to.kernelDrops();
        receiver = CompletableFuture.runAsync(
                this::receiveAll, Thread.ofPlatform().name("subscriber").daemon()::start);
        sender = CompletableFuture.supplyAsync(
                this::sendAll, Thread.ofPlatform().name("publisher").daemon()::start);
    }

    Delivery stop() {
        stopped = true;
        return await();
    }

    Delivery await() {
        long sentTicks = sender.join();
        receiver.join();
        long sent = sentTicks * streams.length;
        return new Delivery(
                sent,
                sent - arrivals.inOrder(),
                arrivals.longestLossRun(sentTicks),
                arrivals.outOfOrder(),
                to.kernelDrops() - dropsBefore,
                delay,
                lateness);
    }

    private long sendAll() {
        Kernel.wakePunctually();
        startNanos = System.nanoTime() + LEAD_NANOS;
        long tick = 0;
        while (tick < ticks && !stopped) {
            sendTick(tick++);
        }
        try {
            for (int repeat = 0;
                    repeat < END_REPEATS && !received.await(END_REPEAT_MILLIS, TimeUnit.MILLISECONDS);
                    repeat++) {
                send(streams[0], END);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        abandoned = true;
        to.wake();
        return tick;
    }

    private void sendTick(long tick) {
        long due = dueNanos(tick);
        long late;
        while ((late = System.nanoTime() - due) < 0) {
            LockSupport.parkNanos(-late);
        }
        for (ProbeFrame stream : streams) {
            send(stream, tick);
        }
        lateness.record(late);
    }

    private void send(ProbeFrame stream, long tick) {
        byte[] bytes = stream.with(label | tick);
        from.send(bytes, bytes.length);
    }

    private void receiveAll() {
        Kernel.wakePunctually();
        boolean more = true;
        while (more && !abandoned) {
            more = receiveOne();
        }
        received.countDown();
    }

    /** Returns whether more may come. */
    private boolean receiveOne() {
        int length = to.receive(buffer);
        long now = System.nanoTime();
        if (length < Frame.HEADER) {
            return true;
        }
        int stream = (int) frame.wrap(buffer, length).destination() & (MAX_STREAMS - 1);
        long stamp = stream < streams.length ? streams[stream].stampOf(frame) : -1;
        if ((stamp & ~END) != label) {
            return true;
        }
        long tick = stamp & END;
        if (tick != END && arrivals.add(stream, tick)) {
            delay.record(now - dueNanos(tick));
        }
        return tick != END && arrivals.inOrder() < ticks * streams.length;
    }

    private long dueNanos(long tick) {
        return startNanos + (long) (tick * periodNanos);
    }
}
