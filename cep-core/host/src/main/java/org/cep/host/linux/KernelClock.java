package org.cep.host.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** One of the kernel's clocks, for one thread at a time. Reading it allocates nothing. */
public final class KernelClock {
    private static final int CLOCK_REALTIME = 0;
    private static final int CLOCK_THREAD_CPUTIME_ID = 3;
    private static final int CLOCK_MONOTONIC_RAW = 4;

    private static final MethodHandle CLOCK_GETTIME = Linker.nativeLinker()
            .downcallHandle(
                    Linker.nativeLinker().defaultLookup().findOrThrow("clock_gettime"),
                    FunctionDescriptor.ofVoid(JAVA_INT, JAVA_LONG),
                    Linker.Option.critical(false));

    private static final ThreadLocal<KernelClock> RAW = ThreadLocal.withInitial(KernelClock::raw);

    private final int id;

    /** A struct timespec: seconds, then nanoseconds. */
    private final MemorySegment time = Arena.ofAuto().allocate(JAVA_LONG, 2);

    private KernelClock(int id) {
        this.id = id;
    }

    /** The clock of every decision on a CEP. NTP slews {@link System#nanoTime} by up to a tenth, and this one never. */
    public static KernelClock raw() {
        return new KernelClock(CLOCK_MONOTONIC_RAW);
    }

    /** The time of day, by which the kernel stamps the frames that it receives. */
    public static KernelClock wall() {
        return new KernelClock(CLOCK_REALTIME);
    }

    /** The processor time of whichever thread reads it. Unlike the others, it costs a system call. */
    public static KernelClock threadCpu() {
        return new KernelClock(CLOCK_THREAD_CPUTIME_ID);
    }

    /** Reads {@link #raw} from any thread. */
    public static long rawNanos() {
        return RAW.get().nanos();
    }

    public long nanos() {
        try {
            CLOCK_GETTIME.invokeExact(id, time.address());
        } catch (Throwable e) {
            throw new IllegalStateException("a call into the C library failed", e);
        }
        return time.get(JAVA_LONG, 0) * 1_000_000_000 + time.get(JAVA_LONG, Long.BYTES);
    }
}
