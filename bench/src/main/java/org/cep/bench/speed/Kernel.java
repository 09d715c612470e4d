package org.cep.bench.speed;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.cep.appliance.tuning.Scheduling;
import org.cep.bench.lab.Host;
import org.cep.core.wire.Problem;

/** The two things that the probes need of Linux and that Java does not offer. */
final class Kernel {
    private static final int PR_SET_TIMERSLACK = 29;
    private static final int CLONE_NEWNET = 0x4000_0000;
    private static final int O_CLOEXEC = 0x80000;
    private static final Linker LINKER = Linker.nativeLinker();
    private static final MethodHandle CALL =
            LINKER.downcallHandle(FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG));

    private Kernel() {}

    /**
     * For a thread that plays a device, which would have a processor of its own. Linux otherwise lets it oversleep by
     * 50 µs and wait for a compiler's turn to end, and both would count as delay.
     */
    static void wakePunctually() {
        Scheduling.favour();
        call("prctl", PR_SET_TIMERSLACK, 1);
    }

    /** Opens a socket on a host of the lab. It stays in that namespace, whichever thread uses it. */
    static <T> T openOn(Host host, Supplier<T> opening) {
        Supplier<T> inside = () -> {
            enter(host);
            return opening.get();
        };
        try {
            return CompletableFuture.supplyAsync(inside, Thread.ofPlatform()::start)
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private static void enter(Host host) {
        try (Arena arena = Arena.ofConfined()) {
            int namespace = call(
                    "open", arena.allocateFrom("/run/netns/" + host.namespace()).address(), O_CLOEXEC);
            int result = call("setns", namespace, CLONE_NEWNET);
            call("close", namespace, 0);
            if (result != 0) {
                throw new Problem("cannot enter the network namespace " + host.namespace());
            }
        }
    }

    private static int call(String function, long first, long second) {
        try {
            return (int) CALL.invokeExact(LINKER.defaultLookup().findOrThrow(function), first, second);
        } catch (Throwable e) {
            throw new IllegalStateException("could not call " + function, e);
        }
    }
}
