package org.cep.bench.soak;

import java.util.concurrent.locks.LockSupport;

/** A thread that runs a step at a steady rate. */
final class Ticker implements AutoCloseable {
    /** A device never sends a long backlog at once, so after a longer stall of our own the missed beats are skipped. */
    private static final long MAX_BACKLOG_NANOS = 100_000_000;

    private final Thread thread;
    private volatile boolean stopping;

    Ticker(String name, double perSecond, Runnable step) {
        thread = Thread.ofPlatform().name(name).daemon().unstarted(() -> beat(Math.round(1e9 / perSecond), step));
        thread.start();
    }

    private void beat(long periodNanos, Runnable step) {
        long dueNanos = System.nanoTime();
        while (!stopping) {
            long early = dueNanos - System.nanoTime();
            if (early > 0) {
                LockSupport.parkNanos(early);
            } else {
                step.run();
                dueNanos += periodNanos + Math.max(0, -early - MAX_BACKLOG_NANOS);
            }
        }
    }

    /** No step runs after this returns. */
    @Override
    public void close() {
        stopping = true;
        LockSupport.unpark(thread);
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
