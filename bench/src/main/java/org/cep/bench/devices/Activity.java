package org.cep.bench.devices;

import java.util.concurrent.locks.LockSupport;

/** A device's own thread. */
final class Activity {
    private final Thread thread;
    private volatile boolean stopping;

    Activity(String name, Runnable body) {
        thread = Thread.ofPlatform().name(name).daemon().unstarted(body);
    }

    void start() {
        thread.start();
    }

    boolean running() {
        return !stopping;
    }

    /** Returns false if it is time to stop. */
    boolean sleepUntil(long deadlineNanos) {
        for (long left; !stopping && (left = deadlineNanos - System.nanoTime()) > 0; ) {
            LockSupport.parkNanos(left);
        }
        return !stopping;
    }

    /** Ends the current or the next park. */
    void wake() {
        LockSupport.unpark(thread);
    }

    void stop() {
        stopping = true;
        wake();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
