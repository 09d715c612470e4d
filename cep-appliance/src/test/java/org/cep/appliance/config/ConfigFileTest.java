package org.cep.appliance.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.cep.appliance.port.Capture;
import org.cep.appliance.port.PortSettings;
import org.cep.appliance.tuning.Tuning;
import org.cep.core.bypass.Rule;
import org.cep.core.bypass.Rules;
import org.cep.core.crypto.Algorithm;
import org.cep.core.plan.Protection;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Problem;
import org.cep.host.log.EventSettings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigFileTest {
    private static final Path ROOT = Path.of(System.getProperty("cep.root"));
    private static final String LEAST = """
            state: state
            ports: {device: eth1, bus: eth0, capture: af-packet}
            control: {listen: '192.0.2.11:61851'}
            """;

    /** Reads the smallest valid file, with these lines in place of its own or behind them, from line 4. */
    static Config with(String lines) {
        String kept = LEAST.lines()
                .map(line -> lines.contains(line.substring(0, line.indexOf(' '))) ? "\n" : line + "\n")
                .collect(Collectors.joining());
        return ConfigFile.read((kept + lines).getBytes(StandardCharsets.UTF_8), Path.of("/etc/cep/cep.yaml"));
    }

    @Test
    void defaultsFillWhatIsLeftOut() {
        Config config = with("ports: {device: eth1, bus: eth0}\nbypass:\nprotection:");
        assertThat(config.state()).hasToString("/etc/cep/state");
        assertThat(config.ports()).isEqualTo(new PortSettings("eth1", "eth0", Capture.AF_PACKET, true));
        assertThat(config.listen()).isEqualTo(new Endpoint("192.0.2.11", 61851));
        assertThat(config.rules()).isEqualTo(Rules.NONE);
        assertThat(config.tuning()).isEqualTo(Tuning.DEFAULT);
        Protection protection = config.protection();
        assertThat(protection.algorithms()).map(Algorithm::name).containsExactly("HMAC-SHA256");
        assertThat(protection.kems()).map(Algorithm::name).containsExactly("ML-KEM-768");
        assertThat(protection.identities()).map(Algorithm::name).containsExactly("ML-DSA-65");
        assertThat(protection.accept()).contains("AES-256-CCM", "ML-DSA-44", "ML-KEM-512", "identity:ML-DSA-44");
        assertThat(protection.rekeyAfter()).hasHours(1);
        assertThat(protection.rekeyAfterFrames()).isEqualTo(1L << 30);
    }

    @Test
    void monitoringIsOffUnlessSet() {
        assertThat(with("metrics:\nevents:"))
                .extracting(Config::metrics, Config::events)
                .containsExactly(Optional.empty(), EventSettings.NONE);
        Config config = with("metrics: {listen: '0.0.0.0:9851'}\nevents: {file: events.jsonl}");
        assertThat(config.metrics()).contains(new Endpoint("0.0.0.0", 9851));
        assertThat(config.events().file()).contains(Path.of("/etc/cep/events.jsonl"));
    }

    @Test
    void settingsAreReadInAnyLetterCase() {
        Config config = with("""
                ports: {Device: enP1s0, BUS: eth0.5, capture: AF_PACKET, follow_link: No, Bus-Speed: 100}
                protection: {algorithm: [chacha20-poly1305, AES-256-GCM], rekey-after-frames: 1000}
                tuning: {cpus: [3, 2], realtime-priority: 50, busy-poll: true}
                """);
        assertThat(config.ports())
                .isEqualTo(new PortSettings(
                        "enP1s0", "eth0.5", Capture.AF_PACKET, false, true, OptionalInt.empty(), OptionalInt.of(100)));
        assertThat(config.protection().algorithms())
                .map(Algorithm::name)
                .containsExactly("ChaCha20-Poly1305", "AES-256-GCM");
        assertThat(config.protection().rekeyAfterFrames()).isEqualTo(1000);
        assertThat(config.tuning()).isEqualTo(new Tuning(List.of(3, 2), OptionalInt.of(50), Tuning.BUSY_POLL));
        assertThat(with("tuning: {cpus: 3}").tuning().cpus()).containsExactly(3, 3);
        assertThat(with("tuning: {spin-microseconds: 40}").tuning().spinAfterFrame())
                .hasNanos(40_000);
    }

    @ParameterizedTest
    @CsvSource({"1s, PT1S", "90m, PT90M", "1h30m, PT90M", "2 Hours, PT2H", "30 min, PT30M", "365d, P365D"})
    void lifetimesTakeUnits(String text, Duration expected) {
        assertThat(with("protection: {rekey-after: " + text + "}").protection().rekeyAfter())
                .isEqualTo(expected);
    }

    @Test
    void acceptNarrowsOnlyTheKindsThatItMentions() {
        assertThat(with("protection: {accept: [ML-DSA-65]}").protection().accept())
                .contains("ML-DSA-65", "ML-KEM-512", "identity:ML-DSA-44")
                .doesNotContain("ML-DSA-44", "HMAC-SHA256");
        assertThat(with("protection: {accept: {identity: ML-DSA-65, kem: [ML-KEM-768]}}")
                        .protection()
                        .accept())
                .contains("ML-DSA-44", "HMAC-SHA256", "ML-KEM-768", "identity:ML-DSA-65")
                .doesNotContain("identity:ML-DSA-44", "ML-KEM-512");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    bypas: []                                       | did you mean 'bypass'?
                    version: 2                                      | reads version 1 of the file, not '2'
                    metrics: {listen: '0.0.0.0:61851'}              | need another port
                    state: ~/cep                                    | write the path out
                    ports: {device: eth0, bus: eth0}                | both are 'eth0'
                    ports: {device: eth1}                           | 'ports' needs 'bus'
                    ports: {device: veth1@if3, bus: eth0}           | is not an interface name
                    ports: {device: abcdefghijklmnop, bus: eth0}    | is not an interface name
                    ports: {device: .., bus: eth0}                  | is not an interface name
                    ports: {device: a, bus: b, capture: pcap}       | did you mean 'pcap4j'?
                    control: {listen: '0.0.0.0:61851'}              | others cannot connect
                    protection: {algorithm: AES-128-GCM}            | did you mean 'AES-256-GCM'?
                    protection: {kem: [ML-KEM-768, mlkem768]}       | ML-KEM-768 is listed twice
                    protection: {identity: []}                      | 'identity' has no value
                    protection: {accept: []}                        | 'accept' has no value
                    protection: {rekey-after: 3600}                 | with a unit
                    protection: {rekey-after: 500ms}                | from 1s to 365d
                    protection: {rekey-after: 1M}                   | with a unit
                    protection: {rekey-after: 1.5h}                 | with a unit
                    protection: {rekey-after: 0s}                   | from 1s to 365d
                    protection: {rekey-after: 365d1s}               | from 1s to 365d
                    protection: {rekey-after-frames: 999}           | a whole number from 1000
                    ports: {device: a, bus: b, bus-speed: 1}        | from 10 to 25000
                    tuning: {cpus: [1, 2, 3]}                        | at most 2 entries
                    tuning: {realtime-priority: 100}                | from 0 to 99
                    tuning: {busy-poll: maybe}                      | true or false
                    tuning: {spin-microseconds: 1001}               | from 0 to 1000
                    """)
    void badSettingsAreRefusedWithTheirLine(String line, String cause) {
        assertThatThrownBy(() -> with(line))
                .isInstanceOf(Problem.class)
                .hasMessageStartingWith("/etc/cep/cep.yaml:4: ")
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    {}                         | 1 | true
                    {}                         | 3 | true
                    {}                         | 4 | false
                    {cpus: [0, 1]}             | 2 | false
                    {cpus: [3, 3]}             | 8 | true
                    {cpus: 3, busy-poll: true} | 4 | true
                    """)
    void directionsShareAThreadUnlessEachCanHaveACore(String tuning, int cores, boolean shared) {
        assertThat(with("tuning: " + tuning).tuning().sharesLoop(cores)).isEqualTo(shared);
    }

    @Test
    void realTimeIsTakenWhereAllowedAndNothingSpinsUnlessTheFileSaysOtherwise() {
        assertThat(with("tuning: {}").tuning()).isEqualTo(new Tuning(List.of(), OptionalInt.empty(), Duration.ZERO));
        assertThat(with("tuning: {realtime-priority: 0}").tuning().realtimePriority())
                .hasValue(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"bogus: 1", "ports: {device: [", "bypass:\n\t- ptp", "name: 'open", "bypass:\n# Süd"})
    void stateIsFoundWhileALaterPartIsWrong(String wrong, @TempDir Path folder) throws IOException {
        for (String start : List.of("state: here\n", "bogus: {state: there}\nState:\n  here # comment\n")) {
            Path file = Files.writeString(folder.resolve("cep.yaml"), start + wrong, StandardCharsets.ISO_8859_1);
            assertThat(ConfigFile.stateDirectory(file)).isEqualTo(folder.resolve("here"));
        }
    }

    @Test
    void brokenYamlBeforeStateIsNamed(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("cep.yaml"), "bypass:\n\t- ptp\nstate: here\n");
        assertThatThrownBy(() -> ConfigFile.stateDirectory(file))
                .hasMessageContaining("cep.yaml:2: the line is indented with a tab");
    }

    @Test
    void examplesLoad() {
        assertThat(ConfigFile.read(ROOT.resolve("config/merging-unit.yaml"))
                        .rules()
                        .list())
                .map(Rule::name)
                .containsExactly("ptp", "lldp");
        assertThat(ConfigFile.read(ROOT.resolve("config/relay.yaml")).rules().list())
                .map(Rule::name)
                .startsWith("no-simulation", "ptp", "arp", "gateway-mms");
    }

    @Test
    void examplesInTheReferenceLoad() throws IOException {
        List<Config> examples = Pattern.compile(
                        "```yaml\n((?:state: /var/lib/cep\n|protection:|bypass:).*?)```", Pattern.DOTALL)
                .matcher(Files.readString(ROOT.resolve("docs/configuration.md")))
                .results()
                .map(block -> with(block.group(1)))
                .toList();
        assertThat(examples).hasSizeGreaterThanOrEqualTo(5);
    }

    @Test
    void damagedFilesLoadOrAreRefusedWithALine() throws IOException {
        byte[] whole = Files.readString(ROOT.resolve("config/relay.yaml"))
                .replaceAll(" *#.*", "")
                .getBytes(StandardCharsets.UTF_8);
        String marks = "{}[]:,-?*&!|>'\"%@#\\/ \t\n0x.";
        Random random = new Random(61850);
        for (int round = 0; round < 3000; round++) {
            byte[] bytes = Arrays.copyOf(whole, round % 10 == 0 ? 1 + random.nextInt(whole.length) : whole.length);
            for (int damage = random.nextInt(3); damage >= 0; damage--) {
                int value = round % 4 == 0 ? random.nextInt() : marks.charAt(random.nextInt(marks.length()));
                bytes[random.nextInt(bytes.length)] = (byte) value;
            }
            try {
                assertThat(ConfigFile.read(bytes, Path.of("f")).state()).isAbsolute();
            } catch (Problem refusal) {
                assertThat(refusal).hasMessageMatching("f:[1-9]\\d*: \\P{Cntrl}+");
            }
        }
    }
}
