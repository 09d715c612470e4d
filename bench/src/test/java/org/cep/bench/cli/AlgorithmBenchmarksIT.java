package org.cep.bench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.cep.bench.lab.Invocation;
import org.cep.host.cli.Program;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** The benchmarks of algorithms, in miniature. */
@Isolated("It keeps the processor busy")
class AlgorithmBenchmarksIT {
    @TempDir
    private Path out;

    private String[] brief(String line) {
        return Stream.concat(
                        Stream.of((line + " --duration 10ms --warm-up 0 --out").split(" ")), Stream.of(out.toString()))
                .toArray(String[]::new);
    }

    private JsonNode inProcess(String line) throws IOException {
        StringWriter screen = new StringWriter();
        int code = Program.of(new CepBench())
                .setOut(new PrintWriter(screen))
                .setErr(new PrintWriter(screen))
                .execute(brief(line));
        assertThat(code).as("%s", screen).isZero();
        return sections();
    }

    private JsonNode sections() throws IOException {
        try (var files = Files.newDirectoryStream(out, "*.json")) {
            return new ObjectMapper().readTree(files.iterator().next().toFile()).required("sections");
        }
    }

    private static List<String> column(JsonNode section, String key) {
        return section.required("rows").findValuesAsText(key);
    }

    @Test
    void aHandshakeOverAShapedLinkTakesAtLeastAsLongAsItsBytes() throws IOException {
        Invocation.of(Invocation.program("cep-bench"))
                .with((Object[]) brief("kem --only handshakes --kem X25519 --link local,99kbit --slow-rounds 1"))
                .output();
        JsonNode section = sections().get(0);
        assertThat(column(section, "link")).containsExactly("local", "99 kbit/s");
        JsonNode shaped = section.at("/rows/1");
        assertThat(shaped.required("bytes").intValue()).isGreaterThan(3 * 3309);
        assertThat(shaped.required("medianMillis").doubleValue())
                .isGreaterThan(0.8 * shaped.required("bytes").intValue() * 8 / 99);
    }

    @Test
    void kemTimesOperationsAndTlsWithEachCertificate() throws IOException {
        JsonNode sections = inProcess("kem --only operations,tls,message --kem HQC-128");
        assertThat(column(sections.get(0), "ciphertextBytes")).containsExactly("4433");
        // A key, a ciphertext, and a certificate's key and signature, besides the handshake's own signature.
        assertThat(sections.at("/1/rows/0/bytes").intValue()).isGreaterThan(800 + 768 + 1312 + 2 * 2420);
        assertThat(sections.at("/1/rows/2/bytes").intValue()).isLessThan(1500);
        assertThat(column(sections.get(2), "protection")).contains("TLS_AES_256_GCM_SHA384", "HMAC-SHA256");
    }

    @Test
    void hpkeAddsTheSameToEveryMessageAndRsaPadsEachBlock() throws IOException {
        JsonNode sections = inProcess("hpke --kem X-Wing --size 214,215 --rsa 2048");
        assertThat(column(sections.get(0), "addedBytes")).containsExactly("1136", "1136", "42", "297");
    }

    @Test
    void identifyCountsWhatEachSchemeSends() throws IOException {
        assertThat(column(inProcess("identify").get(0), "bytes")).containsSequence("1184", "1120", "3341");
    }
}
