package org.cep.authority.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.cep.authority.registry.Merger;
import org.cep.authority.store.Database;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Stage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RulesCommandTest {
    private static final Path EXAMPLE = Path.of(System.getProperty("cep.root", "."), "config/central-rules.yaml");

    private final Path folder;
    private final Operator operator;

    RulesCommandTest(@TempDir Path folder) {
        this.folder = folder;
        operator = new Operator(folder.resolve("state"));
        operator.does("init", "--listen", "192.0.2.254:61850");
        operator.enrols(Stage.ENFORCE, "mu-1", "relay-1", "relay-2");
    }

    @Test
    void exampleIsShownAppliedLoggedAndTakenBack() throws IOException {
        assertThat(operator.does("rules", "apply", EXAMPLE, "--dry-run").output())
                .contains(
                        "  relay-1, relay-2:\n    + rule laptop (central: group relays): {name: laptop, preset: mms,",
                        "~ protection.rekey-after: 1h -> 30m",
                        "dry run");
        assertThat(operator.directory().rules().isEmpty()).isTrue();

        operator.does("rules", "apply", EXAMPLE);
        String first = operator.directory().rules().version();
        assertThat(operator.does("rules", "apply", EXAMPLE).output())
                .contains("no change")
                .doesNotContain("Applied");
        assertThat(operator.isAsked("rules", "apply", file("bypass: [ptp, arp]")))
                .contains("at relay-1, relay-2, the rule laptop");
        operator.does("rules", "apply", file("bypass: [ptp, arp]"), "--yes");
        assertThat(operator.does("audit", "--verify").exitCode()).isZero();
        assertThat(operator.does("audit").output())
                .contains(
                        "added the central rules",
                        "version " + first + " -> ",
                        "entries gain bus rule ptp, bus rule arp; entries lose ");
        assertThat(operator.does("rules", "export", first).output()).isEqualTo(Files.readString(EXAMPLE));

        operator.does("rules", "revert");
        assertThat(operator.does("rules", "list").output()).startsWith("Bus default has central rules " + first);
        operator.does("rules", "revert", "none", "--yes");
        assertThat(operator.does("rules", "export").output()).isEmpty();
        assertThat(operator.does("rules", "list", "--json").output()).contains("\"rules\" : \"none\"", first);
        assertThat(operator.attempts("rules", "revert", "0bad").errors()).contains("no central rules '0bad'");
    }

    @Test
    void fileFromWindowsIsTheSameVersion() throws IOException {
        operator.does("rules", "apply", EXAMPLE);
        Path saved = Files.writeString(
                folder.resolve("saved.yaml"),
                "\uFEFF" + Files.readString(EXAMPLE).replace("\n", "\r\n"),
                StandardCharsets.UTF_16LE);
        assertThat(operator.does("rules", "apply", saved).output()).contains("no change");
    }

    @Test
    void mistakeIsRefusedWithItsPlace() throws IOException {
        Map<String, String> causes = Map.of(
                "groups: [{name: g, ceps: [], bypass: [ptpp]}]",
                "did you mean 'ptp'",
                "ceps: [{name: relay-9}]",
                "no CEP or invitation is named 'relay-9'",
                "ceps: [{name: mu-1}, {name: MU-1}]",
                "already named",
                "groups: [{name: g, ceps: [mu-1, mu-1]}]",
                "listed twice",
                "groups: {bay-1: {ceps: [mu-1]}}",
                "'- name: ...'",
                "protection: {psk-file: site.key}",
                "own file",
                "protection: {kem: SIKE}",
                "SIKE",
                "ports: {bus: eth0}",
                "unknown key 'ports'",
                "{bypass: [" + "arp,".repeat(999) + "arp], ceps: [{name: mu-1, bypass: ptp}]}",
                "1001 rules");
        for (var mistake : causes.entrySet()) {
            Operator.Outcome outcome = operator.attempts("rules", "apply", file("\n" + mistake.getKey()));
            assertThat(outcome.exitCode()).isOne();
            assertThat(outcome.errors()).contains("rules.yaml:2: ", mistake.getValue());
        }
        assertThat(operator.attempts("rules", "apply", file("# comment\n".repeat(30_000)))
                        .errors())
                .contains("256 KiB");
        assertThat(operator.directory().rules().isEmpty()).isTrue();
    }

    @Test
    void laterRulesOutliveABackupAndComeBackFromACep() throws IOException {
        Path backup = folder.resolve("backup");
        operator.does("rules", "apply", file("bypass: [ptp]"));
        operator.does("backup", backup);
        operator.does("rules", "apply", file("bypass: [ptp, ntp]"));
        operator.does("restore", backup);
        Directory atCeps = operator.directory();
        assertThat(atCeps.rules().text()).contains("ntp");

        Operator rebuilt = new Operator(folder.resolve("rebuilt"));
        rebuilt.does("restore", backup);
        assertThat(rebuilt.does("rules", "export").output()).isEqualTo("bypass: [ptp]\n");
        try (Database database = rebuilt.open()) {
            assertThat(Merger.merge(database, atCeps)).anyMatch(change -> change.startsWith("the central rules"));
        }
        assertThat(rebuilt.directory().rules()).isEqualTo(atCeps.rules());
        rebuilt.does("rules", "revert", "--yes");
        assertThat(rebuilt.does("rules", "export").output()).isEqualTo("bypass: [ptp]\n");
    }

    private Path file(String text) throws IOException {
        return Files.writeString(folder.resolve("rules.yaml"), text);
    }
}
