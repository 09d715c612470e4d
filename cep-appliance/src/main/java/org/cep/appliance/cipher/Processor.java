package org.cep.appliance.cipher;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What this host's processor offers the ciphers. */
final class Processor {
    private Processor() {}

    /** Whether JDK 25 has vector code for ML-DSA here: on every arm64, and on x86-64 with AVX-512. */
    static boolean vectorisesMlDsa(String architecture, Path cpuinfo) {
        if (architecture.equals("aarch64")) {
            return true;
        }
        try (Stream<String> lines = Files.lines(cpuinfo)) {
            return lines.filter(line -> line.startsWith("flags"))
                    .limit(1)
                    .anyMatch(flags -> flags.contains(" avx512bw"));
        } catch (IOException | UncheckedIOException hidden) {
            return false;
        }
    }
}
