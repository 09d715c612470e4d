package org.cep.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** Public captures and vectors, which lie beside the project. Without them a test is skipped, except in CI. */
public final class SharedData {
    private SharedData() {}

    public static Path file(String name) {
        Path file = Path.of(System.getProperty("cep.root", "."))
                .resolve("../shared/data")
                .resolve(name)
                .normalize();
        if ("true".equals(System.getenv("CI"))) {
            assertThat(file).exists();
        }
        assumeTrue(Files.exists(file), () -> file + " is missing");
        return file;
    }
}
