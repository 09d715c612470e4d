package org.cep.bench.speed;

import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.host.linux.Libc;

/** Plays systemd for one CEP, and notes how long the CEP goes without saying that its watchdog is content. */
final class WatchdogListener implements AutoCloseable {
    /** What cep@.service allows. */
    static final Duration LIMIT = Duration.ofSeconds(10);

    /** A CEP reports four times in each period. */
    private static final Duration PERIOD = Duration.ofSeconds(1);

    private static final short AF_UNIX = 1;

    private final int socket = Libc.socket(AF_UNIX, Libc.SOCK_DGRAM);
    private final AtomicLong longestNanos = new AtomicLong();
    private final Thread thread;
    private volatile long heardNanos = System.nanoTime();

    /** Restarts the box's CEP under this supervisor. */
    WatchdogListener(Box box) {
        Path path = box.host().folder().resolve("notify");
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment address = arena.allocateFrom("--" + path);
            address.set(JAVA_SHORT.withByteAlignment(1), 0, AF_UNIX);
            Libc.call("bind", socket, address, address.byteSize());
        }
        thread = Thread.ofPlatform().name("systemd").daemon().unstarted(this::listen);
        thread.start();
        box.daemon().kill();
        box.launchThrough("env", "NOTIFY_SOCKET=" + path, "WATCHDOG_USEC=" + PERIOD.toNanos() / 1000);
        box.daemon().start();
        box.awaitReady();
    }

    /** The longest silence since the last call, the present one included. */
    Duration takeLongestSilence() {
        return Duration.ofNanos(Math.max(longestNanos.getAndSet(0), System.nanoTime() - heardNanos));
    }

    private void listen() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment message = arena.allocate(64);
            while (Libc.call("recv", socket, message, message.byteSize(), 0) > 0) {
                long now = System.nanoTime();
                longestNanos.accumulateAndGet(now - heardNanos, Math::max);
                heardNanos = now;
            }
        }
    }

    @Override
    public void close() {
        Libc.call("shutdown", socket, 0);
        Await.until("the supervisor to stop", () -> !thread.isAlive());
        Libc.close(socket);
    }
}
