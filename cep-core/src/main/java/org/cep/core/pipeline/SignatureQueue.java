package org.cep.core.pipeline;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Passed;
import org.cep.core.envelope.StreamOrder;
import org.cep.core.envelope.Verdict;
import org.cep.core.frame.Frame;
import org.cep.core.frame.QuickHash;
import org.cep.core.frame.StreamHeader;

/**
 * Work that leaves a data thread and comes back to it. Only signing and verifying happen elsewhere; keys, windows and
 * counters are never touched off the data thread.
 */
public final class SignatureQueue {
    /** The most frames that may be with the worker. */
    static final int CAPACITY = 256;

    private final Executor worker;
    private final Runnable wake;
    private final Queue<Runnable> returned = new ConcurrentLinkedQueue<>();
    private final StreamHeader header = new StreamHeader();

    // The flow of each frame that is away, as a ring: they come back in the order that they left.
    private final long[] flows = new long[CAPACITY];
    private int oldest;
    private int away;

    /** {@code worker} runs jobs one at a time, in order; {@code wake} rouses the data thread. */
    public SignatureQueue(Executor worker, Runnable wake) {
        this.worker = worker;
        this.wake = wake;
    }

    /** Has the worker compute something for this frame, and the data thread finish with it. */
    <T> Verdict take(Frame frame, Supplier<T> job, Consumer<T> finish) {
        if (away >= CAPACITY) {
            return Drop.OVERLOADED;
        }
        flows[(oldest + away++) % CAPACITY] = flowOf(frame);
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

    /** Takes a step that needs no worker, but only after the frames that are away. With no room it is taken now. */
    Verdict inTurn(Frame frame, VerdictCounts counts, Function<Frame, Verdict> step) {
        Frame copy = new Frame().wrap(frame.copy(), frame.length());
        return away >= CAPACITY
                ? step.apply(copy)
                : take(copy, () -> copy, later -> counts.record(step.apply(later), later.source()));
    }

    /** Whether this frame would overtake one of its own flow, whatever the key or stage of either. */
    boolean wouldOvertake(Frame frame) {
        if (away == 0) {
            return false;
        }
        long flow = flowOf(frame);
        for (int i = 0; i < away; i++) {
            if (flows[(oldest + i) % CAPACITY] == flow) {
                return true;
            }
        }
        return false;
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

    /** A GOOSE or SV stream, or else all that passes between two addresses. */
    private long flowOf(Frame frame) {
        if (!frame.isStream()) {
            return QuickHash.mix(QuickHash.mix(0, frame.source()), frame.destination());
        }
        header.wrap(frame);
        return StreamOrder.streamOf(frame, header);
    }
}
