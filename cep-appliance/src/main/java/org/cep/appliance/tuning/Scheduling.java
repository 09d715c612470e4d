package org.cep.appliance.tuning;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.cep.core.wire.Problem;
import org.cep.host.linux.Libc;

/** How Linux schedules the calling thread. */
public final class Scheduling {
    /** Below the 50 of the kernel's interrupt threads, which bring the frames. */
    public static final int USUAL_PRIORITY = 40;

    public static final String FIX = "grant CAP_SYS_NICE (systemd: AmbientCapabilities=CAP_SYS_NICE; Docker: --cap-add"
            + " SYS_NICE), in a cgroup that has a real-time budget";

    private static final int MAX_PRIORITY = 99;
    private static final int THIS_THREAD = 0;
    private static final int PRIO_PROCESS = 0;

    /** Leaves an ordinary thread on the same core a tenth of it. */
    private static final int NICE = -10;

    private static final long SLICE_NANOS = 100_000;
    private static final int SCHED_ATTR_BYTES = 48;
    private static final int SCHED_SETATTR = System.getProperty("os.arch").equals("aarch64") ? 274 : 314;
    private static final int SCHED_OTHER = 0;
    private static final int SCHED_FIFO = 1;
    private static final long SCHED_FLAG_RESET_ON_FORK = 1;

    private Scheduling() {}

    /**
     * Returns the real-time priority that the thread has now, or 0. It must then keep to a {@link RealTimeBudget}.
     *
     * @param threadIndex the thread's place in {@link Tuning#cpus}: 0 for outbound, 1 for inbound
     */
    public static int apply(Tuning tuning, int threadIndex) {
        if (!tuning.cpus().isEmpty()) {
            if (threadIndex >= tuning.cpus().size()) {
                throw new Problem("the list of cores " + tuning.cpus() + " is too short. Name one for each direction.");
            }
            pin(tuning.cpus().get(threadIndex));
        }
        favour();
        if (tuning.realtimePriority().isPresent()) {
            return require(tuning.realtimePriority().getAsInt());
        }
        // RLIMIT_RTPRIO may allow only a lower one.
        int priority = USUAL_PRIORITY;
        while (priority > 0 && !tryRealTime(THIS_THREAD, priority)) {
            priority--;
        }
        return priority;
    }

    /**
     * Ordinary scheduling with short turns, which let a waking thread preempt a busy one from Linux 6.12, and with more
     * weight if that is allowed.
     */
    public static void favour() {
        if (!trySet(THIS_THREAD, SCHED_OTHER, NICE, 0)) {
            // A thread that was started with a positive nice value may not lower it.
            trySet(THIS_THREAD, SCHED_OTHER, Math.max(0, niceness()), 0);
        }
    }

    /** Gives a thread the weight of a {@linkplain #favour favoured} one, which the threads that it starts inherit. */
    static void addWeight(int thread) {
        try {
            Libc.call("setpriority", PRIO_PROCESS, thread, NICE);
        } catch (Libc.Refusal refusedOrEnded) {
            // Status and doctor name CAP_SYS_NICE already, for the sake of real-time priority.
        }
    }

    /** To a priority that the thread has had before, or with 0 to ordinary scheduling. */
    static void change(int priority) {
        if (priority == 0) {
            favour();
        } else {
            tryRealTime(THIS_THREAD, priority);
        }
    }

    static boolean tryRealTime(int thread, int priority) {
        return trySet(thread, SCHED_FIFO, 0, priority);
    }

    private static int require(int priority) {
        if (priority < 0 || priority > MAX_PRIORITY) {
            throw new Problem("real-time priority " + priority + " is not from 0 to " + MAX_PRIORITY + ".");
        }
        if (priority > 0 && !tryRealTime(THIS_THREAD, priority)) {
            throw new Problem("real-time priority " + priority + " was refused. Remove tuning.realtime-priority, or "
                    + FIX + ".");
        }
        return priority;
    }

    private static boolean trySet(int thread, int policy, int nice, int priority) {
        try (Arena arena = Arena.ofConfined()) {
            // struct sched_attr: | size (4) | policy (4) | flags (8) | nice (4) | priority (4) | runtime (8) | ...
            MemorySegment attributes = arena.allocate(SCHED_ATTR_BYTES, 8);
            attributes.set(JAVA_INT, 0, SCHED_ATTR_BYTES);
            attributes.set(JAVA_INT, 4, policy);
            // On every call, since only a privileged thread may clear it.
            attributes.set(JAVA_LONG, 8, SCHED_FLAG_RESET_ON_FORK);
            attributes.set(JAVA_INT, 16, nice);
            attributes.set(JAVA_INT, 20, priority);
            attributes.set(JAVA_LONG, 24, policy == SCHED_OTHER ? SLICE_NANOS : 0);
            Libc.call("syscall", SCHED_SETATTR, thread, attributes, 0);
            return true;
        } catch (Libc.Refusal refused) {
            return false;
        }
    }

    private static int niceness() {
        try {
            return (int) Libc.call("getpriority", PRIO_PROCESS, THIS_THREAD);
        } catch (Libc.Refusal minusOne) {
            return -1;
        }
    }

    /** Keeps the calling thread to one core. */
    public static void pin(int cpu) {
        if (!Affinity.of(IntStream.of(cpu)).apply()) {
            throw new Problem("cannot pin a data thread to core " + cpu + ", which is absent, offline or outside this"
                    + " process's cpuset. Cores count from 0; 'lscpu -e' lists them.");
        }
    }
}
