package org.cep.appliance.port;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.cep.core.wire.Problem;

/** Applies a {@link Tuning} to the calling thread. */
public final class Scheduling {
    private static final int MAX_CPUS = 1024;
    private static final int MAX_PRIORITY = 99;
    private static final int THIS_THREAD = 0;
    private static final int SCHED_FIFO = 1;
    private static final int SCHED_RESET_ON_FORK = 0x4000_0000;

    private Scheduling() {}

    /** The index is the thread's place in {@link Tuning#cpus}: 0 for outbound, 1 for inbound. */
    public static void apply(Tuning tuning, int threadIndex) {
        if (!tuning.cpus().isEmpty()) {
            if (threadIndex >= tuning.cpus().size()) {
                throw new Problem("the list of cores " + tuning.cpus() + " is too short. Name one for each direction.");
            }
            pin(tuning.cpus().get(threadIndex));
        }
        if (tuning.realtimePriority() != 0) {
            raise(tuning.realtimePriority());
        }
    }

    private static void pin(int cpu) {
        String refused = "cannot pin a data thread to core " + cpu + ", which is absent, offline or outside this"
                + " process's cpuset. Cores count from 0; 'lscpu -e' lists them.";
        if (cpu < 0 || cpu >= MAX_CPUS) {
            throw new Problem(refused);
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment mask = arena.allocate(JAVA_LONG, MAX_CPUS / Long.SIZE);
            mask.setAtIndex(JAVA_LONG, cpu / Long.SIZE, 1L << (cpu % Long.SIZE));
            Libc.call("sched_setaffinity", THIS_THREAD, mask.byteSize(), mask);
        } catch (Libc.Refusal refusal) {
            throw new Problem(refused, refusal);
        }
    }

    private static void raise(int priority) {
        if (priority < 1 || priority > MAX_PRIORITY) {
            throw new Problem("real-time priority " + priority + " is not from 1 to " + MAX_PRIORITY + ".");
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment parameters = arena.allocateFrom(JAVA_INT, priority);
            Libc.call("sched_setscheduler", THIS_THREAD, SCHED_FIFO | SCHED_RESET_ON_FORK, parameters);
        } catch (Libc.Refusal refusal) {
            throw new Problem(
                    "real-time priority " + priority + " was refused (" + refusal.getMessage() + "). Grant CAP_SYS_NICE"
                            + " or raise the limit (systemd: LimitRTPRIO=" + priority + "; Docker: --ulimit rtprio="
                            + priority + "); a cgroup with no real-time budget refuses it too.",
                    refusal);
        }
    }
}
