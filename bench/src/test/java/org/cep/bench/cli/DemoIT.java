package org.cep.bench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Invocation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("The bay runs at the rate of a real one")
class DemoIT {
    @Test
    void attacksOpenTheBreakerOnlyWithoutCeps() {
        Invocation.Result demo =
                Invocation.of(Invocation.program("cep-bench"), "demo").attempt();
        assertThat(demo.exitCode()).as(demo.errors() + "\n" + demo.output()).isZero();
        assertThat(demo.output())
                .containsPattern("Real faults cleared +9 of 9 +9 of 9")
                .containsPattern(
                        "processes killed +- +" + (demo.output().contains("Path: kernel") ? "cleared" : "needs"))
                .containsPattern("Forged trip +BREAKER OPENED +breaker stayed closed")
                .containsPattern("Replayed trip +BREAKER OPENED +breaker stayed closed")
                .containsPattern("of 3 forged frames, 0 reached the I/O box\n +3 unprotected")
                .containsPattern("of (\\d+) replayed frames, 0 reached the I/O box\n +\\1 replay");
    }

    @Test
    void nothingOutlivesAKilledDemo(@TempDir Path folder) throws IOException {
        Path output = folder.resolve("output");
        Process demo = new ProcessBuilder(Invocation.program("cep-bench").toString(), "demo")
                .redirectOutput(output.toFile())
                .start();
        try {
            Await.until(
                    "the authority", () -> !demo.isAlive() || demo.descendants().anyMatch(DemoIT::isAuthority));
            List<ProcessHandle> family = demo.descendants().toList();
            assertThat(family).anyMatch(DemoIT::isAuthority);
            demo.destroyForcibly();
            Await.until(
                    "the lab's processes to end",
                    () -> family.stream()
                            .allMatch(process -> process.info().command().isEmpty()));
            assertThat(output).as("it was ended, not left to finish").isEmptyFile();
        } finally {
            demo.destroyForcibly();
        }
    }

    private static boolean isAuthority(ProcessHandle process) {
        return process.info().arguments().stream().flatMap(Stream::of).anyMatch("serve"::equals);
    }
}
