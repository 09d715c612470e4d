package org.cep.appliance.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.stream.Collectors;
import org.cep.core.bypass.Exposure;
import org.cep.core.bypass.RuleGaps;
import org.cep.core.bypass.Rules;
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
            arp, mms, ssh                                                                                  |
            ptp, ntp                                                                                       |
            mms                                                                                            | needs ARP
            mms, {preset: arp, from: bus}                                                                  | needs ARP
            mms, {match: {ethertype: 0x0806, vlan: 5}}                                                     |
            arp, {preset: mms, from: bus}                                                                  | one direction
            arp, {preset: mms, from: device}                                                               | one direction
            arp, {match: {dst-port: 102}}                                                                  | one direction
            arp, {preset: mms, match: {src-ip: 192.0.2.7}}                                                 | one direction
            arp, {preset: ssh, match: {src-mac: 02-00-00-00-00-07, vlan: 5}}                               | one direction
            arp, {preset: mms, match: {any: [src-ip: 192.0.2.7, dst-ip: 192.0.2.7]}}                       |
            arp, {preset: mms, from: bus}, {preset: mms, from: device, match: {dst-ip: 192.0.2.0/24}}      |
            arp, {from: bus, match: {dst-port: 102}}, {from: device, match: {src-port: 102}}               |
            arp, {preset: mms, from: bus}, {match: everything, from: device}                               |
            {preset: mms, from: bus, action: drop}                                                         |
            """)
    void rulesThatCannotCarryAConnectionAreFound(String rules, @Nullable String gap) {
        assertThat(RuleGaps.of(read(rules)))
                .hasSize(gap == null ? 0 : 1)
                .allMatch(words -> words.contains(String.valueOf(gap)));
    }

    @Test
    void keyThatAskedForTheKernelChangesNothing() {
        assertThat(read("{kernel: true, match: {sv-id: MU01}}, {preset: ptp, kernel: false}"))
                .isEqualTo(read("{match: {sv-id: MU01}}, {preset: ptp}"));
    }

    private static Rules read(String rules) {
        return BypassSection.read(Yaml.parse(("\n[" + rules + "]").getBytes(StandardCharsets.UTF_8), "cep.yaml"));
    }
}
