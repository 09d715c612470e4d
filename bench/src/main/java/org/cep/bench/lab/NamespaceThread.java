package org.cep.bench.lab;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.invoke.MethodHandle;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.cep.core.wire.Problem;

/** A network namespace belongs to a thread, so a step that needs another one gets a thread that ends with it. */
final class NamespaceThread {
    private static final int O_RDONLY_CLOEXEC = 0x80000;
    private static final int CLONE_NEWNET = 0x4000_0000;
    private static final MethodHandle OPEN = function("open", ADDRESS, JAVA_INT);
    private static final MethodHandle SETNS = function("setns", JAVA_INT, JAVA_INT);
    private static final MethodHandle CLOSE = function("close", JAVA_INT);

    private NamespaceThread() {}

    static <T> T call(String namespace, Callable<T> step) {
        FutureTask<T> task = new FutureTask<>(() -> {
            if (!enter(namespace)) {
                throw new Problem("cannot enter the network namespace " + namespace);
            }
            return step.call();
        });
        Thread.ofPlatform().name("in-" + namespace).daemon().start(task);
        return Await.result(task);
    }

    private static boolean enter(String namespace) {
        try (Arena arena = Arena.ofConfined()) {
            int file = (int) OPEN.invokeExact(arena.allocateFrom("/run/netns/" + namespace), O_RDONLY_CLOEXEC);
            boolean entered = (int) SETNS.invokeExact(file, CLONE_NEWNET) == 0;
            return (int) CLOSE.invokeExact(file) == 0 && entered;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    @SuppressWarnings("restricted")
    private static MethodHandle function(String name, MemoryLayout... arguments) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow(name), FunctionDescriptor.of(JAVA_INT, arguments));
    }
}
