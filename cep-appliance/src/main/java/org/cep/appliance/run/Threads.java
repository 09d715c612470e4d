package org.cep.appliance.run;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Threads that never end. One that throws takes the process with it, through the default exception handler. */
final class Threads {
    private Threads() {}

    static void start(String name, Runnable body) {
        Thread.ofPlatform().name(name).daemon().start(body);
    }

    static void every(String name, int periodMillis, Runnable task) {
        start(name, () -> {
            while (true) {
                task.run();
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(periodMillis));
            }
        });
    }
}
