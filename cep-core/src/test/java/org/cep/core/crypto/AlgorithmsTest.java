package org.cep.core.crypto;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class AlgorithmsTest {
    private final Algorithms table = Algorithms.standard();

    @Test
    void findsANameInAnyCaseButOnlyForItsOwnPurpose() {
        assertThat(table.frame("chacha20-POLY1305")).map(Algorithm::name).hasValue("ChaCha20-Poly1305");
        assertThat(table.kem("ml-kem-768")).hasValue(MlKem.ML_KEM_768);
        assertThat(table.signature("ml-dsa-65")).hasValue(MlDsa.ML_DSA_65);
        assertThat(table.frame("ML-KEM-768")).isEmpty();
        assertThat(table.kem("X25519")).isEmpty();
    }

    @Test
    void signedFramesUseTheSchemeOfTheirName() {
        assertThat(table.frames())
                .hasSize(8)
                .allSatisfy(
                        row -> assertThat(Optional.ofNullable(row.signature())).isEqualTo(table.signature(row.name())));
    }

    @Test
    void listsItsNamesWithoutBouncyCastle() throws Exception {
        URL[] core = {Algorithms.class.getProtectionDomain().getCodeSource().getLocation()};
        try (URLClassLoader bare = new URLClassLoader(core, ClassLoader.getPlatformClassLoader())) {
            Class<?> algorithms = bare.loadClass(Algorithms.class.getName());
            Object standard = algorithms.getMethod("standard").invoke(null);

            assertThat(algorithms.getMethod("names").invoke(standard)).isEqualTo(table.names());
        }
    }
}
