package org.cep.appliance.tuning;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The JVM's own threads, as Linux sees them. */
public final class JvmThreads {
    private JvmThreads() {}

    /** Whether the optimising compiler is at work or waits for a core. False if that cannot be told. */
    public static boolean isCompiling() {
        try {
            for (Path thread : named("C2 Compiler")) {
                String stat = Files.readString(thread.resolve("stat"));
                if (stat.charAt(stat.lastIndexOf(')') + 2) == 'R') {
                    return true;
                }
            }
            return false;
        } catch (IOException threadHasEnded) {
            return false;
        }
    }

    /**
     * Every thread stands still while the JVM's own runs a pause, so no ordinary thread should preempt that one. Does nothing
     * where real-time priority is refused.
     */
    public static void hastenPauses() {
        try {
            for (Path thread : named("VM Thread")) {
                Scheduling.tryRealTime(Integer.parseInt(String.valueOf(thread.getFileName())), 1);
            }
        } catch (IOException noProc) {
            // The pauses then take their turn with everything else.
        }
    }

    /** The folders under /proc of the threads whose names start like this. */
    private static List<Path> named(String start) throws IOException {
        List<Path> found = new ArrayList<>();
        try (Stream<Path> threads = Files.list(Path.of("/proc/self/task"))) {
            for (Path thread : threads.toList()) {
                try {
                    if (Files.readString(thread.resolve("comm")).startsWith(start)) {
                        found.add(thread);
                    }
                } catch (IOException threadHasEnded) {
                    // Compiler threads come and go.
                }
            }
        }
        return found;
    }
}
