package org.cep.appliance.tuning;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.cep.host.linux.Libc;

/** Keeps the process out of the way of its own frames. Each step needs a privilege, and is skipped without it. */
public final class ProcessTuning {
    private static final int MLOCK_ONFAULT = 1;
    private static final Pattern READABLE_FILE = Pattern.compile("\\S+ r[^/]* /(?!memfd:)");

    private ProcessTuning() {}

    /** Keeps the pages in use from being evicted, so that a rare frame's code is never read from disk again. */
    public static boolean lockCode() {
        try {
            // Only files: the C library could not give locked memory back after a compilation.
            for (String mapping : Files.readAllLines(Path.of("/proc/self/maps"), StandardCharsets.ISO_8859_1)) {
                if (READABLE_FILE.matcher(mapping).lookingAt()) {
                    String[] range = mapping.split("[- ]", 3);
                    long start = Long.parseUnsignedLong(range[0], 16);
                    Libc.call("mlock2", start, Long.parseUnsignedLong(range[1], 16) - start, MLOCK_ONFAULT);
                }
            }
            return true;
        } catch (IOException | Libc.Refusal noPrivilege) {
            return false;
        }
    }

    /** Every thread stands still while the JVM's own runs a pause, so nothing should preempt that one. */
    public static boolean hastenPauses() {
        try {
            List<Path> threads = JvmThreads.named("VM Thread");
            threads.forEach(
                    thread -> Scheduling.makeRealTime(Integer.parseInt(String.valueOf(thread.getFileName())), 1));
            return !threads.isEmpty();
        } catch (IOException | Libc.Refusal noPrivilege) {
            return false;
        }
    }
}
