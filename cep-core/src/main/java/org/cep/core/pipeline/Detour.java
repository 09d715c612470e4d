package org.cep.core.pipeline;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Passed;
import org.cep.core.envelope.Verdict;
import org.cep.core.keying.Lane;

/**
 * Work that leaves a data thread and comes back to it. Only signing and verifying happen elsewhere; keys, windows and
 * counters are never touched off the data thread.
 */
public final class Detour {
    /** The most frames that may be with the worker. */
    static final int CAPACITY = 256;

    private final Executor worker;
    private final Runnable wake;
    private final Queue<Runnable> returned = new ConcurrentLinkedQueue<>();
    private int away;

    /** {@code worker} runs jobs one at a time, in order; {@code wake} rouses the data thread. */
    public Detour(Executor worker, Runnable wake) {
        this.worker = worker;
        this.wake = wake;
    }

    /** Has the worker compute something, and the data thread finish with it. */
    <T> Verdict take(Lane lane, Supplier<T> job, Consumer<T> finish) {
        if (away >= CAPACITY) {
            return Drop.OVERLOADED;
        }
        away++;
        lane.leftForWorker();
        worker.execute(() -> {
            T result = job.get();
            post(() -> {
                away--;
                lane.cameBack();
                finish.accept(result);
            });
        });
        return Passed.HELD;
    }

    boolean isBusy() {
        return away > 0;
    }

    /** Has the data thread run this before its next frame. Any thread may call. */
    void post(Runnable errand) {
        returned.add(errand);
        wake();
    }

    void wake() {
        wake.run();
    }

    void runErrands() {
        for (Runnable errand; (errand = returned.poll()) != null; ) {
            errand.run();
        }
    }
}
