package org.cep.appliance.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cep.appliance.config.ConfigFile;
import org.cep.appliance.survey.Survey;
import org.cep.core.SharedData;
import org.cep.core.bypass.Classifier;
import org.cep.core.bypass.Exposure;
import org.cep.core.bypass.Rules;
import org.cep.core.bypass.Side;
import org.cep.core.frame.Frame;
import org.cep.core.frame.Packets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LearnCommandTest {
    @TempDir
    Path folder = Path.of("");

    @ParameterizedTest
    @CsvSource({
        "goose-linux-sll.pcapng, goose",
        "goose-vlan0.pcap, goose",
        "hsr-supervision-vlan.pcap, hsr-supervision",
        "mms.pcap, mms",
        "ntp.pcap, ntp",
        "prp-ptp.pcap, ptp",
        "ptp-v2.1.pcap, ptp",
        "rstp.pcap, stp",
        "sv-9-2le-4800.pcap, sv"
    })
    void realCaptureGivesAFileThatLoadsAndLetsNoStreamIn(String name, String protocol) {
        Path file = folder.resolve("cep.yaml");
        Run run = Run.of("learn", SharedData.file("captures/" + name), "--output", file);
        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.out()).contains("\n" + protocol + " ", "--stage monitor");
        Rules rules = ConfigFile.read(file).rules();
        assertThat(Exposure.of(rules)).isEmpty();
        assertThat(rules.list().stream().anyMatch(rule -> rule.name().equals(protocol)))
                .isEqualTo(!List.of("goose", "sv", "mms").contains(protocol));
        assertThat(Run.of("explain", SharedData.file("captures/" + name), "--config", file)
                        .status())
                .isZero();
    }

    @Test
    void routedStreamsGetRulesForTheirOwnGroupsAndForJoiningThem() throws IOException {
        Path file = folder.resolve("cep.yaml");
        Frame goose = Packets.frame(Packets.ipv4(17, Packets.routed("a1")));
        Frame values = Packets.frame(Packets.ipv6(17, Packets.routed("a2")));

        assertThat(Run.of("learn", Run.capture(folder, List.of(goose, values)), "--output", file)
                        .out())
                .contains("\nr-goose ", "\nr-sv ");

        Rules rules = ConfigFile.read(file).rules();
        assertThat(Stream.of(
                                goose,
                                values,
                                Packets.frame(Packets.ipv4(2, 0, "94040000", "16" + Packets.zeros(7))),
                                Packets.frame(Packets.ipv6(0, "3a00 0502 0000 0100 8f" + Packets.zeros(27))),
                                Packets.frame(
                                        Packets.ipv4(17, Packets.routed("a1")).replace("c6336402", "c6336403")))
                        .map(frame -> new Classifier().first(rules, Side.BUS, frame))
                        .map(index ->
                                index < 0 ? "none" : rules.list().get(index).name()))
                .containsExactly("r-goose", "r-sv", "igmp", "mld", "none");
    }

    @Test
    void flagInThePduIsNoted() throws IOException {
        Path capture = Run.capture(folder, List.of(Packets.frame(Packets.gooseOfEdition1(true, "G"))));

        assertThat(Run.of("learn", capture).out()).contains("simulated (in the PDU only)");
    }

    @Test
    void severalSendersAreNotGuessedAmong() throws IOException {
        Path capture = Run.capture(folder, senders(2));
        assertThat(Run.of("learn", capture).out()).contains("does not show which", "--device ADDRESS");
        assertThat(Run.of("learn", capture, "--device", "02-00-00-00-00-01", "--name", "relay")
                        .out())
                .contains("cep-authority invite relay --device 02:00:00:00:00:01 --stage monitor");
    }

    @Test
    void eapolIsProposedAndPauseIsExplained() throws IOException {
        Path capture = Run.capture(
                folder,
                List.of(
                        Packets.frame("0180c2000003", "888e 0201 0000"),
                        Packets.frame("0180c2000001", "8808 0001 ffff")));
        Path file = folder.resolve("cep.yaml");
        assertThat(Run.of("learn", capture, "--output", file).out()).contains("\neapol ", "\nmac-control ");
        assertThat(file).content().contains("- preset: eapol");
        Files.writeString(file, "  - {match: everything}\n", StandardOpenOption.APPEND);
        assertThat(Run.of("explain", capture, "--config", file).out()).contains("as it is", "dropped as mac-control");
    }

    @Test
    void existingFileIsLeftAlone() throws IOException {
        Path file = Files.writeString(folder.resolve("cep.yaml"), "mine");
        Run run = Run.of("learn", Run.capture(folder, senders(1)), "--output", file);
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("exists already");
        assertThat(file).hasContent("mine");
    }

    @Test
    void namesStayText() throws IOException {
        Path capture = Run.capture(folder, List.of(Packets.frame(Packets.goose(1, false, "a\033[2J\nbypass: $(id)"))));
        Path file = folder.resolve("cep.yaml");
        assertThat(Run.of("learn", capture, "-o", file, "--state", "/it's #1").out())
                .contains("a?[2J?bypass: $(id)");
        assertThat(file).content().doesNotContain("$(id)");
        assertThat(ConfigFile.read(file).state()).isEqualTo(Path.of("/it's #1"));
        assertThat(Run.of("learn", capture, "--name", "a;b").err()).contains("not a usable name");
    }

    @Test
    void tablesAreBounded() throws IOException {
        String out = Run.of("learn", Run.capture(folder, senders(3 * Survey.MAX_ROWS)))
                .out();
        assertThat(out).contains("A table is full");
        assertThat(out.lines().count()).isLessThan(2L * Survey.MAX_ROWS + 50);
    }

    private static List<Frame> senders(int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(n -> Packets.view(
                        Packets.bytes("010ccd010001 0200%08x".formatted(n) + Packets.goose(n, false, "G"))))
                .toList();
    }
}
