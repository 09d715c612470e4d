package org.cep.bench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.cep.host.cli.Program;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CepBenchTest {
    @ParameterizedTest
    @CsvSource({"--algorithm, ROT13, 'HMAC-SHA256, AES-256-GMAC'", "--capture, dpdk, 'kernel, af-packet, pcap4j'"})
    void unknownChoiceIsRefusedWithTheKnownOnes(String option, String value, String known) {
        StringWriter errors = new StringWriter();
        int code = Program.of(new CepBench()).setErr(new PrintWriter(errors)).execute("demo", option, value);
        assertThat(code).isEqualTo(2);
        assertThat(errors.toString()).contains("'" + value + "' is not one of " + known);
    }

    @Test
    void forbiddenNamespacesComeWithTheCommandThatAllowsThem(@TempDir Path settings) throws IOException {
        Files.writeString(
                Files.createDirectory(settings.resolve("kernel")).resolve("apparmor_restrict_unprivileged_userns"),
                "1\n");
        assertThat(Isolation.advice("Operation not permitted", false, settings))
                .endsWith("sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0");
        assertThat(Isolation.advice("Operation not permitted", true, settings))
                .contains("--privileged")
                .doesNotContain("sudo");
    }
}
