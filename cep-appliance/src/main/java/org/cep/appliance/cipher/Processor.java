package org.cep.appliance.cipher;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a processor offers the ciphers, by Linux's names for its features on x86-64 and arm64. */
record Processor(Set<String> features) {
    /** A processor that cannot be seen is taken to have no features. */
    static Processor describedIn(Path cpuinfo) {
        try (Stream<String> lines = Files.lines(cpuinfo)) {
            return new Processor(lines.filter(line -> line.startsWith("flags") || line.startsWith("Features"))
                    .limit(1)
                    .flatMap(line -> Stream.of(line.split("\\s+")))
                    .collect(Collectors.toSet()));
        } catch (IOException | UncheckedIOException hidden) {
            return new Processor(Set.of());
        }
    }

    boolean hasAes() {
        return features.contains("aes");
    }

    boolean hasCarrylessMultiply() {
        return features.contains("pclmulqdq") || features.contains("pmull");
    }

    /** Whether JDK 25 has vector code for ML-DSA here: on arm64, and on x86-64 with AVX-512. */
    boolean vectorisesMlDsa() {
        return features.contains("asimd") || features.contains("avx512bw");
    }
}
