package org.cep.bench.speed;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** The processor time of another process's threads. Unlike the clock, it says much the same on a busy machine. */
final class ThreadTime {
    private ThreadTime() {}

    /** Of the threads whose names start like this, since they started. */
    static double millis(long process, String name) {
        long nanos = 0;
        try (var threads = Files.newDirectoryStream(Path.of("/proc/" + process + "/task"))) {
            for (Path thread : threads) {
                nanos += nanos(thread, name);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return nanos / 1e6;
    }

    private static long nanos(Path thread, String name) throws IOException {
        try {
            if (!Files.readString(thread.resolve("comm")).startsWith(name)) {
                return 0;
            }
            String counts = Files.readString(thread.resolve("schedstat"));
            return Long.parseLong(counts.substring(0, counts.indexOf(' ')));
        } catch (NoSuchFileException ended) {
            return 0;
        }
    }
}
