package org.cep.appliance.tuning;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.cep.core.wire.Problem;
import org.cep.host.linux.Libc;

/** How Linux schedules the calling thread. */
public final class Scheduling {
    private static final int MAX_CPUS = 1024;
    private static final int MAX_PRIORITY = 99;
    private static final int THIS_THREAD = 0;
    private static final int NICE = -10;
    private static final long SLICE_NANOS = 100_000;
    private static final int SCHED_ATTR_BYTES = 48;
    private static final int SCHED_SETATTR_X86_64 = 314;
    private static final int SCHED_SETATTR_ARM64 = 274;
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
        } else {
            favour();
        }
    }

    /** Asks for short turns, which let a waking thread preempt a busy one from Linux 6.12, and for more weight if allowed. */
    public static void favour() {
        int call = System.getProperty("os.arch").equals("aarch64") ? SCHED_SETATTR_ARM64 : SCHED_SETATTR_X86_64;
        for (int nice : new int[] {NICE, 0}) {
            try (Arena arena = Arena.ofConfined()) {
                // struct sched_attr: | size (4) | policy (4) | flags (8) | nice (4) | priority (4) | runtime (8) | ...
                MemorySegment attributes = arena.allocate(SCHED_ATTR_BYTES, 8);
                attributes.set(JAVA_INT, 0, SCHED_ATTR_BYTES);
                attributes.set(JAVA_INT, 16, nice);
                attributes.set(JAVA_LONG, 24, SLICE_NANOS);
                Libc.call("syscall", call, THIS_THREAD, attributes, 0);
                return;
            } catch (Libc.Refusal noPrivilege) {
                // Frames flow all the same.
            }
        }
    }

    static void makeRealTime(int thread, int priority) {
        try (Arena arena = Arena.ofConfined()) {
            Libc.call(
                    "sched_setscheduler",
                    thread,
                    SCHED_FIFO | SCHED_RESET_ON_FORK,
                    arena.allocateFrom(JAVA_INT, priority));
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
        try {
            makeRealTime(THIS_THREAD, priority);
        } catch (Libc.Refusal refusal) {
            throw new Problem(
                    "real-time priority " + priority + " was refused (" + refusal.getMessage() + "). Grant CAP_SYS_NICE"
                            + " or raise the limit (systemd: LimitRTPRIO=" + priority + "; Docker: --ulimit rtprio="
                            + priority + "); a cgroup with no real-time budget refuses it too.",
                    refusal);
        }
    }
}
