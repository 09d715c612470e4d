package org.cep.appliance.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.stream.Collectors;
import org.cep.core.bypass.Exposure;
import org.cep.core.bypass.KernelShare;
import org.cep.core.bypass.Rules;
import org.cep.core.wire.Problem;
import org.cep.host.config.BypassSection;
import org.cep.host.yaml.Yaml;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuleAnalysisTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ptp, ntp, arp, lldp, stp, mrp, eapol, prp-supervision, hsr-supervision, icmp, ssh, mms |
            {match: everything}                                              | GOOSE SV
            {match: everything, from: device}                                |
            {match: everything, action: drop}                                |
            {match: {src-mac: 02-00-00-00-00-01}}                            | GOOSE SV
            {match: {src-ip: 192.0.2.1}}                                     |
            {match: {vlan: 5}, kernel: true}                                 | GOOSE SV
            {match: {not: {dst-port: 22}}}                                   | GOOSE SV
            {match: {not: {ethertype: goose}}}                               | SV
            {match: {not: {ethertype: [goose, sv]}}}                         |
            {match: {ethertype: 0x8800-0x88b9}}                              | GOOSE
            {match: {sv-id: MU01}}                                           | SV
            {match: {bytes: {offset: 12, value: 88f7}}}                      |
            {match: {bytes: {offset: 12, value: 8100}}}                      | GOOSE SV
            {match: {bytes: {offset: 16, value: 88f7}}}                      | GOOSE SV
            {match: {ethertype: sv}, action: protect}, {match: everything}   | GOOSE
            {match: {simulated: true}, action: drop}, {match: everything}    | GOOSE SV
            """)
    void rulesThatLetPlainStreamsInAreFound(String rules, @Nullable String protocols) {
        assertThat(Exposure.of(read(rules)).stream()
                        .flatMap(exposure -> exposure.protocols().stream())
                        .collect(Collectors.joining(" ")))
                .isEqualTo(Objects.requireNonNullElse(protocols, ""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {kernel: true, match: {sv-id: MU01}}                                        | cannot find a gocb-ref or sv-id
            {name: a, match: {gocb-ref: G}}, {kernel: true, match: {vlan: 5}}           | the rule 'a' comes first
            {kernel: true, match: {ip-fragment: true}}                                  | matches nothing else
            {kernel: true, match: {ethertype: 0x88b5}}                                  | matches nothing else
            {kernel: true, match: {bytes: {in: payload, offset: 300, value: 01}}}       | offset 255
            {kernel: true, preset: ptp, action: drop}                                   | action is bypass
            {preset: ptp, action: kernel}                                               | unknown action
            """)
    void whatTheKernelCannotDoIsRefusedWithItsPlace(String rules, String reason) {
        assertThatThrownBy(() -> read(rules))
                .isInstanceOf(Problem.class)
                .hasMessageStartingWith("cep.yaml:2: ")
                .hasMessageContaining(reason);
    }

    @Test
    void namedStreamDoesNotStandInTheWayOfAnotherProtocol() {
        assertThat(KernelShare.of(read("{action: drop, match: {gocb-ref: G}}, {preset: ptp, kernel: true}"))
                        .chains())
                .containsKey("bus-plain")
                .doesNotContainKey("bus-stream");
    }

    private static Rules read(String rules) {
        return BypassSection.read(Yaml.parse(("\n[" + rules + "]").getBytes(StandardCharsets.UTF_8), "cep.yaml"));
    }
}
