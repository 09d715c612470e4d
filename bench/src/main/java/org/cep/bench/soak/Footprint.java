package org.cep.bench.soak;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.cep.bench.lab.Daemon;

/** What a process holds of the machine at one moment. */
public record Footprint(long residentBytes, long peakResidentBytes, long descriptors) {
    public static Footprint of(Daemon daemon) {
        Path process = Path.of("/proc", Long.toString(daemon.pid()));
        try (Stream<Path> open = Files.list(process.resolve("fd"))) {
            List<String> status = Files.readAllLines(process.resolve("status"));
            return new Footprint(bytes(status, "VmRSS:"), bytes(status, "VmHWM:"), open.count());
        } catch (IOException e) {
            daemon.requireAlive();
            throw new UncheckedIOException(e);
        }
    }

    private static long bytes(List<String> status, String field) throws IOException {
        String line = status.stream()
                .filter(candidate -> candidate.startsWith(field))
                .findFirst()
                .orElseThrow(() -> new IOException("the process is ending"));
        return 1024 * Long.parseLong(line.replaceAll("\\D", ""));
    }

    static double megabytes(long bytes) {
        return Math.round(bytes / 1e5) / 10.0;
    }
}
