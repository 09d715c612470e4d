package org.cep.host.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Keeps this process's memory, and so its keys, out of swap, core dumps and the reach of its user's other processes. */
public final class PrivateMemory {
    public static final String UNLOCKED = "memory is not locked, so keys may reach swap and code may wait for the disk";
    public static final String FIX =
            "allow locked memory (systemd: LimitMEMLOCK=infinity; Docker: --ulimit memlock=-1)";

    private static final int PR_SET_DUMPABLE = 4;
    private static final int RLIMIT_CORE = 4;
    private static final int RLIMIT_MEMLOCK = 8;
    private static final long RLIM_INFINITY = -1;
    private static final int MCL_CURRENT_FUTURE_ONFAULT = 1 | 2 | 4;
    private static final long LESS_THAN_ANY_JVM_BYTES = 8 << 20;

    private PrivateMemory() {}

    /** Call it before any key is read; a second call does no harm. Returns whether the memory is locked. */
    public static boolean protect() {
        try (Arena arena = Arena.ofConfined()) {
            // The limit alone would not stop a dump that is piped to a collector such as systemd-coredump.
            Libc.call("prctl", PR_SET_DUMPABLE, 0);
            Libc.call("setrlimit", RLIMIT_CORE, arena.allocate(JAVA_LONG, 2));
            return lock(arena.allocate(JAVA_LONG, 2));
        }
    }

    /** Pages are locked as they are first used, so what the JVM only reserves costs nothing. */
    private static boolean lock(MemorySegment limits) {
        try {
            Libc.call("getrlimit", RLIMIT_MEMLOCK, limits);
            long hard = limits.getAtIndex(JAVA_LONG, 1);
            // Under a limit that suffices only for now, a later mapping would fail and end the process. So the lock
            // must rest on no limit at all, or on CAP_IPC_LOCK.
            limits.setAtIndex(JAVA_LONG, 0, hard == RLIM_INFINITY ? hard : Math.min(hard, LESS_THAN_ANY_JVM_BYTES));
            Libc.call("setrlimit", RLIMIT_MEMLOCK, limits);
            Libc.call("mlockall", MCL_CURRENT_FUTURE_ONFAULT);
            return true;
        } catch (Libc.Refusal refused) {
            return false;
        }
    }
}
