package org.cep.appliance.run;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** The thread that signs or verifies for one direction. Its queue is bounded by the {@link Detour} that feeds it. */
final class Worker implements Executor, Runnable {
    private final BlockingQueue<Runnable> jobs = new LinkedBlockingQueue<>();
    private final AtomicLong turns = new AtomicLong();

    @Override
    public void execute(Runnable job) {
        jobs.add(job);
    }

    @Override
    public void run() {
        try {
            while (true) {
                Runnable job = jobs.poll(500, TimeUnit.MILLISECONDS);
                if (job != null) {
                    job.run();
                }
                turns.incrementAndGet();
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    long turns() {
        return turns.get();
    }
}
