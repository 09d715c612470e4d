package org.cep.appliance.cipher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProcessorTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "'flags\t\t: fpu avx2 avx512f avx512bw sha_ni', true",
        "'flags\t\t: fpu avx2 sha_ni', false",
        "'Features\t: fp asimd aes', true"
    })
    void vectorCodeNeedsAvx512OrArm64(String line, boolean expected) throws IOException {
        Path cpuinfo = Files.writeString(directory.resolve("cpuinfo"), "processor\t: 0\n" + line + "\n");

        assertThat(Processor.describedIn(cpuinfo).vectorisesMlDsa()).isEqualTo(expected);
    }

    @Test
    void aHiddenProcessorIsTakenToHaveNone() {
        assertThat(Processor.describedIn(directory.resolve("absent")).features())
                .isEmpty();
    }
}
