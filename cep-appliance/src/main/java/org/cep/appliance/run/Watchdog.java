package org.cep.appliance.run;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * Notices a thread that has stopped making progress. It counts its own checks rather than time, so a process that was
 * suspended as a whole does not blame its threads on waking.
 */
final class Watchdog {
    static final int CHECK_MILLIS = 100;

    private static final class Watched {
        final String name;
        final LongSupplier progress;
        final int seconds;
        long last;
        int idleChecks;

        Watched(String name, LongSupplier progress, int seconds) {
            this.name = name;
            this.progress = progress;
            this.seconds = seconds;
        }
    }

    private final List<Watched> watched = new CopyOnWriteArrayList<>();
    private final Consumer<String> fatal;
    private final AtomicBoolean content = new AtomicBoolean();

    Watchdog(Consumer<String> fatal) {
        this.fatal = fatal;
    }

    void watch(String name, LongSupplier progress, int seconds) {
        watched.add(new Watched(name, progress, seconds));
    }

    void check() {
        for (Watched thread : watched) {
            long progress = thread.progress.getAsLong();
            thread.idleChecks = progress == thread.last ? thread.idleChecks + 1 : 0;
            thread.last = progress;
            if (thread.idleChecks == thread.seconds * 1000 / CHECK_MILLIS) {
                fatal.accept("the " + thread.name + " thread has been stalled for " + thread.seconds + " s");
            }
        }
        content.set(watched.stream().allMatch(thread -> thread.idleChecks < thread.seconds * 1000 / CHECK_MILLIS));
    }

    /** Whether there has been a check since the last call, and it found every thread alive. */
    boolean isContent() {
        return content.getAndSet(false);
    }
}
