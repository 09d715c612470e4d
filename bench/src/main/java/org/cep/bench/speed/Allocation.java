package org.cep.bench.speed;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Counts what a batch of frames allocates. JMH's own profiler would also count the sealing that prepares a batch. */
@State(Scope.Thread)
@AuxCounters(AuxCounters.Type.EVENTS)
public class Allocation {
    static final int BATCH = 200;

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    public long bytes;
    public long frames;

    @Setup(Level.Iteration)
    public void reset() {
        bytes = 0;
        frames = 0;
    }

    void beforeBatch() {
        bytes -= THREADS.getCurrentThreadAllocatedBytes();
    }

    void afterBatch() {
        bytes += THREADS.getCurrentThreadAllocatedBytes();
        frames += BATCH;
    }
}
