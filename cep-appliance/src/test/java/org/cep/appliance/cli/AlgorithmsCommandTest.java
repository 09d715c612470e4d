package org.cep.appliance.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.cep.core.crypto.Algorithms;
import org.junit.jupiter.api.Test;

class AlgorithmsCommandTest {
    @Test
    void listsEachAlgorithmWithItsLevelSizesAndStanding() {
        Run run = Run.of("algorithms");
        assertThat(run.status()).isZero();
        assertThat(run.out())
                .contains(Algorithms.standard().names())
                .containsPattern("HQC-128 +1 +2241 +4433 +offered")
                .containsPattern("X25519 +- +32 +32 +benchmarks-only +a quantum computer")
                .containsPattern("SIKE +- +- +- +broken +.*2022")
                .containsPattern("SLH-DSA-SHA2-128f +1 +32 +17088 +authority-only");
    }

    @Test
    void printsVersionedJson() throws IOException {
        JsonNode json =
                new ObjectMapper().readTree(Run.of("algorithms", "--json").out());
        assertThat(json.required("version").intValue()).isEqualTo(1);
        assertThat(json.required("algorithms").valueStream().map(JsonNode::toString))
                .anyMatch(row -> row.startsWith("""
                        {"kind":"identification","name":"K-PKE-768","level":3,"publicKeyBytes":1184,"outputBytes":1184,"standing":"offered","""))
                .anyMatch(row -> row.contains("\"name\":\"SIKE\",\"level\":null"));
    }
}
