package org.cep.bench.speed;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.cep.bench.lab.Await;

/** Waits for JVMs to finish compiling and rehearsing, which would otherwise take a core from the measurement. */
final class CompilerWait {
    private static final Duration LIMIT = Duration.ofSeconds(10);
    private static final Pattern PREPARING = Pattern.compile("\\d+ \\((C[12] Compiler|warm-up)[^)]*\\) R ");

    private CompilerWait() {}

    /** Returns once no such thread of these processes has been runnable for a while, or after ten seconds. */
    static void await(List<Long> processes, Duration quiet) {
        long[] busyNanos = {System.nanoTime()};
        Await.within(LIMIT, () -> {
            if (processes.stream().anyMatch(CompilerWait::isPreparing)) {
                busyNanos[0] = System.nanoTime();
            }
            return System.nanoTime() - busyNanos[0] >= quiet.toNanos();
        });
    }

    private static boolean isPreparing(long process) {
        try (var threads = Files.newDirectoryStream(Path.of("/proc/" + process + "/task"))) {
            for (Path thread : threads) {
                if (PREPARING.matcher(Files.readString(thread.resolve("stat"))).lookingAt()) {
                    return true;
                }
            }
            return false;
        } catch (IOException threadEnded) {
            return true;
        }
    }
}
