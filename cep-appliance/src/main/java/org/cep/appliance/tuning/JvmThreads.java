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
     * In a pause the data threads stand still until each of the others has got a core and stopped, and then while the JVM's
     * own thread works. So other programs must keep none of them waiting for long. Does nothing where that is refused.
     */
    public static void hastenPauses() {
        try {
            named("").forEach(thread -> Scheduling.addWeight(id(thread)));
            named("VM Thread").forEach(thread -> Scheduling.tryRealTime(id(thread), 1));
        } catch (IOException noProc) {
            // The pauses then take their turn with everything else.
        }
    }

    private static int id(Path thread) {
        return Integer.parseInt(String.valueOf(thread.getFileName()));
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
