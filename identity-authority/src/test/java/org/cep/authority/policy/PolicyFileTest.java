package org.cep.authority.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamAddress;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.MacAddress;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyFileTest {
    private static final String STREAM =
            "  - {name: a, type: goose, mac: 01-0C-CD-01-00-01, appid: 0x10, publisher: P, subscribers: [S]}\n";

    @TempDir
    Path folder = Path.of("");

    @Test
    void awkwardNamesSurviveTheRoundTrip() throws IOException {
        List<String> names =
                List.of("null", "~", "no", "0x10", "a: b", "a #b", "'\"\\", "Süd\u00a0🙂", "*x", "[a, b]", "- a", "“a");
        List<StreamPolicy> streams = IntStream.range(0, names.size() - 1)
                .mapToObj(i -> new StreamPolicy(
                        names.get(i),
                        address(i - 1),
                        names.get(i) + " \t",
                        names.get(i),
                        names.subList(0, i),
                        List.of(Stage.values()).get(i % 3),
                        i % 2 == 0,
                        i % 3 == 0 ? "ML-DSA-44" : ""))
                .toList();
        assertThat(read(PolicyFile.write(streams))).isEqualTo(PolicyText.byName(streams));
        assertThat(read(PolicyFile.write(List.of()))).isEmpty();
    }

    @Test
    void holdsTwentyThousandStreams() throws IOException {
        List<String> subscribers =
                IntStream.range(0, 10).mapToObj(i -> "RELAY_" + i).toList();
        List<StreamPolicy> streams = IntStream.range(0, 20_000)
                .mapToObj(i -> new StreamPolicy(
                        "IED/LD/gcb" + i,
                        address(i),
                        "IEDLD/LLN0$GO$gcb" + i,
                        "IED",
                        subscribers,
                        Stage.ENFORCE,
                        false,
                        ""))
                .toList();
        assertThat(Directory.empty("bus")
                        .withStreams(read(PolicyFile.write(streams)))
                        .streams())
                .hasSize(20_000)
                .matches(Set.copyOf(streams)::containsAll);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "0x10|4000|:3: SCL writes an APPID in hexadecimal", "[S]|[S], stage: enforse|did you mean 'enforce'",
                        "[S]|[S], algorithm: rot13|unknown algorithm",
                ", subscribers: [S]|, stage: monitor|needs 'subscribers'", "[S]|S T|put several subscribers in [ ]",
                        "version: 1|version: 2|from 1 to 1"
            })
    void mistakesAreRefusedWithTheirCause(String right, String wrong, String message) {
        assertThatThrownBy(() -> read(("version: 1\nstreams:\n" + STREAM).replace(right, wrong)))
                .hasMessageContaining(message);
    }

    @Test
    void streamsMustDifferInNameAndOnTheWire() {
        assertThatThrownBy(() -> read("version: 1\nstreams:\n" + STREAM + STREAM))
                .hasMessageContaining(":4: the stream on line 3 is already named 'a'");
        assertThatThrownBy(() -> read("version: 1\nstreams:\n" + STREAM + STREAM.replace("name: a", "name: b")))
                .hasMessageContaining(":4: a, b share an address");
    }

    @Test
    void fileThatWasCutShortIsNotAnEmptyPolicy() {
        assertThatThrownBy(() -> read("")).hasMessageContaining("needs 'version'");
        assertThatThrownBy(() -> read("version: 1\nstreams:\n")).hasMessageContaining("write [] if there are none");
    }

    private List<StreamPolicy> read(String yaml) throws IOException {
        return PolicyFile.read(Files.writeString(folder.resolve("policy.yaml"), yaml));
    }

    private static StreamAddress address(int appId) {
        return new StreamAddress(EtherType.GOOSE, MacAddress.parse("01:0c:cd:01:00:01"), appId);
    }
}
