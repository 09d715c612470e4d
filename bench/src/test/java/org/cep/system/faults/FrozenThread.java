package org.cep.system.faults;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.cep.bench.lab.Await;

/** Stops one thread of a process that we started with ptrace, as if a system call never returned. */
final class FrozenThread {
    private static final long PTRACE_CONT = 7;
    private static final long PTRACE_SEIZE = 0x4206;
    private static final long PTRACE_INTERRUPT = 0x4207;
    private static final int WAIT_FOR_ANY_THREAD = 0x4000_0000;

    private FrozenThread() {}

    /** Returns when the process has ended, because its tracer has to reap the thread. */
    @SuppressWarnings("restricted")
    static void holdUntilExit(long pid, String name) throws Throwable {
        Linker linker = Linker.nativeLinker();
        MethodHandle ptrace = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("ptrace"),
                FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG),
                Linker.Option.firstVariadicArg(1));
        MethodHandle waitpid = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("waitpid"),
                FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_INT));
        Path task = find(pid, name);
        int thread = Integer.parseInt(String.valueOf(task.getFileName()));

        assertThat((long) ptrace.invokeExact(PTRACE_SEIZE, thread, 0L, 0L))
                .as("ptrace")
                .isZero();
        while (true) {
            assertThat((long) ptrace.invokeExact(PTRACE_INTERRUPT, thread, 0L, 0L))
                    .isZero();
            assertThat((int) waitpid.invokeExact(thread, 0L, WAIT_FOR_ANY_THREAD))
                    .isEqualTo(thread);
            // Frozen in Java code, it would hold up the next collection, and with that the whole JVM.
            if (!Files.readString(task.resolve("syscall")).startsWith("-1")) {
                break;
            }
            assertThat((long) ptrace.invokeExact(PTRACE_CONT, thread, 0L, 0L)).isZero();
            Await.pause(Duration.ofMillis(20));
        }
        assertThat((int) waitpid.invokeExact(thread, 0L, WAIT_FOR_ANY_THREAD)).isEqualTo(thread);
    }

    private static Path find(long pid, String name) throws IOException {
        try (Stream<Path> tasks = Files.list(Path.of("/proc", Long.toString(pid), "task"))) {
            for (Path task : tasks.sorted().toList()) {
                try {
                    if (Files.readString(task.resolve("comm")).strip().equals(name)) {
                        return task;
                    }
                } catch (IOException ended) {
                    // Compiler threads come and go.
                }
            }
        }
        throw new AssertionError("there is no thread named " + name);
    }
}
