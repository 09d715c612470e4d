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

    /** The folders under /proc of the threads whose names start like this. */
    static List<Path> named(String start) throws IOException {
        List<Path> found = new ArrayList<>();
        try (Stream<Path> threads = Files.list(Path.of("/proc/self/task"))) {
            for (Path thread : threads.toList()) {
                if (Files.readString(thread.resolve("comm")).startsWith(start)) {
                    found.add(thread);
                }
            }
        }
        return found;
    }
}
