package org.cep.core.datapath;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Passed;
import org.cep.core.envelope.TrafficKey;
import org.cep.core.envelope.Verdict;
import org.cep.core.table.Lookup;

/**
 * Frames that leave a data thread to be signed or verified, and those that must stay behind them. They come back in
 * order. Keys, windows and counters are never touched off the data thread.
 */
public final class SignatureQueue {
    /** The most frames that may be with the worker. */
    static final int CAPACITY = 256;

    private final Executor worker;
    private final Runnable wake;
    private final Queue<Runnable> returned = new ConcurrentLinkedQueue<>();

    // The flow of each frame that is away, as a ring.
    private final long[] flows = new long[CAPACITY];
    private int oldest;
    private int away;

    /** {@code worker} runs jobs one at a time, in order; {@code wake} rouses the data thread. */
    public SignatureQueue(Executor worker, Runnable wake) {
        this.worker = worker;
        this.wake = wake;
    }

    /** Has the worker compute something for this frame, and the data thread finish with it. */
    <T> Verdict take(Lookup frame, Supplier<T> job, Consumer<T> finish) {
        if (away >= CAPACITY) {
            return Drop.OVERLOADED;
        }
        flows[(oldest + away++) % CAPACITY] = frame.flow();
        worker.execute(() -> {
            T result = job.get();
            post(() -> {
                oldest = (oldest + 1) % CAPACITY;
                away--;
                finish.accept(result);
            });
        });
        return Passed.HELD;
    }

    /** Whether this frame would overtake one of its own flow, whatever the key or stage of either. */
    boolean wouldOvertake(Lookup frame) {
        long flow = away == 0 ? 0 : frame.flow();
        for (int i = 0; i < away; i++) {
            if (flows[(oldest + i) % CAPACITY] == flow) {
                return true;
            }
        }
        return false;
    }

    boolean isEmpty() {
        return away == 0;
    }

    /** Closes a key that the table no longer has, on the data thread and after the frames that are away. Any thread may call. */
    void close(TrafficKey key) {
        post(() -> {
            if (away == 0) {
                key.close();
            } else {
                worker.execute(() -> post(key::close));
            }
        });
    }

    void wake() {
        wake.run();
    }

    /** For the data thread, before it reads the table. */
    void finishReturned() {
        for (Runnable step; (step = returned.poll()) != null; ) {
            step.run();
        }
    }

    private void post(Runnable step) {
        returned.add(step);
        wake();
    }
}
