package org.cep.appliance.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cep.core.frame.Packets.SYN;
import static org.cep.core.frame.Packets.frame;
import static org.cep.core.frame.Packets.goose;
import static org.cep.core.frame.Packets.ipv4;
import static org.cep.core.frame.Packets.tcp;
import static org.cep.core.frame.Packets.zeros;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExplainCommandTest {
    private static final String ENVELOPE = "88b5 02 %s 00 00 00000001 000000000001 000000000000 0000" + zeros(16);

    @TempDir
    Path folder = Path.of("");

    @Test
    void eachFrameGetsItsRuleWithItsOwnValues() throws IOException {
        Path config = Run.config(
                folder,
                "{name: web, from: bus, match: {dst-port: 80-90, src-ip: 192.0.2.0/24, not: {vlan: 7}}},"
                        + " {name: tests, action: drop, match: {gocb-ref: 'T*'}}, {preset: ptp, kernel: true}");
        Path capture = Run.capture(
                folder,
                List.of(
                        frame("8100 0005" + ipv4(6, tcp(2000, 81, SYN))),
                        frame(goose(1, false, "T1")),
                        frame(goose(1, false, "G1")),
                        frame(goose(1, false, "G1") + ENVELOPE.formatted("03")),
                        frame(ENVELOPE.formatted("01")),
                        frame("88f7 0002" + zeros(32)),
                        frame("8100 0001 8100 0002 88f7 0002" + zeros(32))));
        List<String> lines = Run.of("explain", capture, "--config", config)
                .out()
                .lines()
                .skip(2)
                .toList();
        assertThat(lines.get(0))
                .endsWith(
                        "rule 'web': delivered as it is (dst-port 81 matches 80-90, src-ip 192.0.2.1 matches 192.0.2.0/24, vlan 5 is not 7)");
        assertThat(lines.get(1)).endsWith("rule 'tests': dropped (gocb-ref 'T1' matches 'T*')");
        assertThat(lines.get(2)).contains("no rule: dropped as unprotected");
        assertThat(lines.get(3)).contains("a readable envelope");
        assertThat(lines.get(4)).contains("a wrapped envelope");
        assertThat(lines.get(5)).contains("rule 'ptp': delivered as it is");
        assertThat(lines.get(6)).contains("rule 'ptp': delivered as it is");

        JsonNode frames = new ObjectMapper()
                .readTree(Run.of("explain", capture, "--config", config, "--from", "device", "--json")
                        .out())
                .get("frames");
        assertThat(frames.findValuesAsText("action"))
                .containsExactly("protect", "drop", "protect", "protect", "protect", "bypass", "bypass");
    }

    @Test
    void explainAndLearnNameAnotherWireVersion() throws IOException {
        String old = "88b5 01 %s 00 00000001 0000000000000001 0000" + zeros(16);
        Path capture = Run.capture(
                folder, List.of(frame(old.formatted("01")), frame(goose(1, false, "G1") + old.formatted("03"))));

        assertThat(Run.of("explain", capture, "--config", Run.config(folder, ""))
                        .out()
                        .lines())
                .filteredOn(line -> line.contains(" > ") && line.contains("an envelope of wire version 1"))
                .hasSize(2);
        assertThat(Run.of("learn", capture).out()).contains("envelope (wire version 1)", "sealed (wire version 1)");
    }

    @Test
    void cutCaptureIsExplainedAsFarAsItGoes() throws IOException {
        Path capture = Run.capture(folder, List.of(frame(goose(1, false, "A")), frame(goose(1, false, "B"))));
        byte[] whole = Files.readAllBytes(capture);
        Files.write(capture, Arrays.copyOf(whole, whole.length - 3));
        Run run = Run.of("explain", capture, "--config", Run.config(folder, ""), "--json");
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("frames.pcap");
        assertThat(new ObjectMapper().readTree(run.out()).get("frames")).hasSize(1);
    }
}
