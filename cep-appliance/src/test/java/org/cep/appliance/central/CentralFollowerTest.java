package org.cep.appliance.central;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.cep.appliance.cipher.HostCiphers;
import org.cep.appliance.config.Config;
import org.cep.appliance.config.EffectiveConfig;
import org.cep.appliance.config.PlainConfig;
import org.cep.core.alarm.Alarm;
import org.cep.core.bypass.Rule;
import org.cep.core.crypto.Algorithm;
import org.cep.core.directory.Directory;
import org.cep.core.directory.RulesText;
import org.cep.core.wire.Problem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CentralFollowerTest {
    private static final String STATION = """
            bypass: [ptp]
            protection: {kem: ML-KEM-1024, rekey-after: 2h, max-delay: 1s, algorithm: ChaCha20-Poly1305}
            groups:
              - {name: bay-1, ceps: [Relay, unit], bypass: [mms], protection: {rekey-after: 3h, max-delay: 2s}}
              - {name: bay-2, ceps: [other], bypass: [of-a-later-release]}
              - {name: relays, ceps: [relay], bypass: [ptp], protection: {rekey-after: 4h}}
            ceps:
              - {name: relay, bypass: [ssh], protection: {max-delay: 3s}}
            """;

    private final Path state;
    private final List<Config> applied = new ArrayList<>();
    private HostCiphers host = HostCiphers.HOST;

    CentralFollowerTest(@TempDir Path state) {
        this.state = state;
    }

    @Test
    void fileComesFirstThenTheCepItsGroupsAndTheBus() {
        CentralFollower follower = start("bypass: [ptp]\nprotection: {algorithm: HMAC-SHA256}", STATION);

        assertThat(rules(follower))
                .containsExactly(
                        "ptp",
                        "ssh (central: CEP relay)",
                        "mms (central: group bay-1)",
                        "ptp (central: group relays)",
                        "ptp (central: bus)");
        assertThat(rules(follower))
                .map(EffectiveConfig::originOf)
                .startsWith("file", "central: CEP relay", "central: group bay-1");
        assertThat(follower.inForce().protection())
                .contains(
                        new EffectiveConfig.Setting("algorithm", "HMAC-SHA256", "file"),
                        new EffectiveConfig.Setting("max-delay", "3000ms", "central: CEP relay"),
                        new EffectiveConfig.Setting("rekey-after", "3h", "central: group bay-1"),
                        new EffectiveConfig.Setting("kem", "ML-KEM-1024", "central: bus"),
                        new EffectiveConfig.Setting("identity", "ML-DSA-65", "default"));
        assertThat(follower.alarms()).isEmpty();
        assertThat(follower.inForce()
                        .report(Map.of("ptp", 5L, "ptp (central: bus)", 2L, "ssh (central: CEP relay)", 0L), List.of())
                        .used())
                .containsExactly("ptp (central: bus)");
    }

    @Test
    void fileCanKeepCentralBypassRulesOutAndLetThemInByAReload() {
        CentralFollower follower = start("central-bypass: false", STATION);
        assertThat(rules(follower)).isEmpty();
        assertThat(follower.inForce().summary()).get().asString().endsWith("4 kept out by 'central-bypass: false'");
        assertThat(follower.inForce().config().protection().rekeyAfter()).hasHours(3);
        assertThat(follower.alarms()).isEmpty();

        follower.reload(PlainConfig.in(state, ""), applied::add);
        assertThat(applied)
                .singleElement()
                .satisfies(config -> assertThat(config.rules().list()).hasSize(4));
    }

    @ParameterizedTest
    @ValueSource(strings = {"bypass: [ptpp]", "version: 2", "bypass: [", "protection: {psk-file: /etc/cep/site.key}"})
    void unreadableRulesLeaveTheEarlierOnesInForceEvenAfterARestart(String unreadable) {
        CentralFollower follower = start("", "bypass: [ntp]");
        assertThat(offer(follower, "bypass: [ptp]")).isTrue();
        assertThat(offer(follower, unreadable)).isFalse();
        assertThat(applied).hasSize(1);

        for (CentralFollower run : List.of(follower, start("", unreadable))) {
            assertThat(rules(run)).containsExactly("ptp (central: bus)");
            assertThat(run.inForce().report(Map.of(), run.alarms()).refusing()).isTrue();
            assertThat(run.alarms()).singleElement().satisfies(alarm -> {
                assertThat(alarm.kind()).isEqualTo(Alarm.Kind.RULES_REFUSED);
                assertThat(alarm.detail())
                        .startsWith("central rules " + RulesText.of(unreadable).version() + ":");
            });
        }

        assertThat(offer(follower, "")).isTrue();
        assertThat(follower.alarms()).isEmpty();
        assertThat(rules(start("", unreadable))).isEmpty();
    }

    @Test
    void limitHoldsForFileAndCentralRulesTogether() {
        String full = "bypass: [" + "arp,".repeat(999) + "arp]";
        CentralFollower follower = start(full, "bypass: [ptp]");
        assertThat(follower.alarms().getFirst().detail()).contains("1001 rules");

        follower.reload(PlainConfig.in(state, "bypass: [arp]"), applied::add);
        assertThat(follower.alarms()).isEmpty();
        assertThatThrownBy(() -> follower.reload(PlainConfig.in(state, full), applied::add))
                .hasMessageContaining("1001 rules");
        assertThat(rules(follower)).containsExactly("arp", "ptp (central: bus)");
    }

    @Test
    void rulesThatCannotBeAppliedAreRefusedAndNotTriedAgain() {
        CentralFollower follower = start("", "");
        follower.offer(directory("bypass: [ptp]"));
        follower.catchUp(_ -> {
            throw new Problem("no room");
        });
        follower.catchUp(applied::add);

        assertThat(applied).isEmpty();
        assertThat(rules(follower)).isEmpty();
        assertThat(follower.alarms()).map(Alarm::detail).containsExactly("no room");
    }

    @Test
    void processorWithoutAesTakesTheNextChoiceOrRefuses() throws IOException {
        host = new HostCiphers(
                Files.writeString(state.resolve("cpuinfo"), "Features\t: fp asimd evtstrm crc32 cpuid\n"));
        CentralFollower follower = start("", "protection: {algorithm: [AES-256-GCM, ChaCha20-Poly1305]}");
        assertThat(follower.inForce().unfit()).contains("AES-256-GCM");

        assertThat(offer(follower, "protection: {algorithm: AES-256-GCM}")).isFalse();
        assertThat(offer(follower, "protection: {accept: [AES-256-GCM]}")).isFalse();
        assertThat(follower.inForce().config().protection().algorithms())
                .map(Algorithm::name)
                .containsExactly("ChaCha20-Poly1305");
    }

    @Test
    void rulesThatCannotBeStoredAreInForceWithAnAlarm() throws IOException {
        Path obstacle = Files.createDirectories(state.resolve("central-rules.yaml.new/full"));
        CentralFollower follower = start("", "bypass: [ptp]");
        assertThat(rules(follower)).hasSize(1);
        assertThat(follower.alarms()).map(Alarm::kind).containsExactly(Alarm.Kind.STATE_UNWRITABLE);

        Files.delete(obstacle);
        follower.catchUp(applied::add);
        assertThat(follower.alarms()).isEmpty();
    }

    private CentralFollower start(String file, String central) {
        CentralFollower follower = new CentralFollower(PlainConfig.in(state, file), "relay", directory(central), host);
        follower.catchUp(applied::add);
        return follower;
    }

    private boolean offer(CentralFollower follower, String central) {
        follower.offer(directory(central));
        return follower.catchUp(applied::add);
    }

    private static Directory directory(String central) {
        return Directory.empty("default").with(RulesText.of(central));
    }

    private static List<String> rules(CentralFollower follower) {
        return follower.inForce().config().rules().list().stream()
                .map(Rule::name)
                .toList();
    }
}
