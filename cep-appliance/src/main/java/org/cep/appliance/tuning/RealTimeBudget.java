package org.cep.appliance.tuning;

import java.util.function.IntConsumer;
import java.util.function.LongSupplier;
import org.cep.host.linux.KernelClock;

/**
 * Limits a real-time thread to three quarters of a core, whether or not the kernel throttles such threads. A thread that wants more
 * goes on under ordinary scheduling, until it has used less than that for long enough to have earned its burst
 * again. Processor time is what counts: a flood with short gaps lets a thread sleep often and yet fill a core.
 */
public final class RealTimeBudget {
    /** Lasts for four times as long of unbroken work, since most of that time is earned meanwhile. */
    private static final long BURST_NANOS = 5_000_000;

    // Reading the processor time is a system call, which few turns should pay for.
    private static final long CHECK_NANOS = 1_000_000;
    private static final int CHECK_TURNS = 8;

    private final int priority;
    private final LongSupplier cpu;
    private final IntConsumer setPriority;
    private boolean realTime = true;
    private long creditNanos = BURST_NANOS;
    private long checkedNanos;
    private long checkedCpuNanos;
    private int turns;

    /** For the calling thread, which has this priority. With 0 there is nothing to limit. */
    public RealTimeBudget(int priority, long nowNanos) {
        this(priority, KernelClock.threadCpu()::nanos, Scheduling::change, nowNanos);
    }

    RealTimeBudget(int priority, LongSupplier cpu, IntConsumer setPriority, long nowNanos) {
        this.priority = priority;
        this.cpu = cpu;
        this.setPriority = setPriority;
        checkedNanos = nowNanos;
        checkedCpuNanos = cpu.getAsLong();
    }

    /** After each turn of the thread's loop, with or without a frame. */
    public void account(long nowNanos) {
        turns++;
        if (nowNanos - checkedNanos >= CHECK_NANOS && (turns >= CHECK_TURNS || !realTime)) {
            check(nowNanos);
        }
    }

    private void check(long nowNanos) {
        long cpuNanos = cpu.getAsLong();
        long earnedNanos = (nowNanos - checkedNanos) * 3 / 4;
        creditNanos = Math.clamp(creditNanos + earnedNanos - (cpuNanos - checkedCpuNanos), 0, BURST_NANOS);
        checkedNanos = nowNanos;
        checkedCpuNanos = cpuNanos;
        turns = 0;
        if (priority != 0 && creditNanos == (realTime ? 0 : BURST_NANOS)) {
            realTime = !realTime;
            setPriority.accept(realTime ? priority : 0);
        }
    }
}
