package org.cep.appliance.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.cep.appliance.config.ConfigFileTest.with;
import static org.cep.core.frame.Packets.frame;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.cep.core.bypass.Action;
import org.cep.core.bypass.Classifier;
import org.cep.core.bypass.Field;
import org.cep.core.bypass.Match;
import org.cep.core.bypass.Preset;
import org.cep.core.bypass.Rule;
import org.cep.core.bypass.Rules;
import org.cep.core.bypass.Side;
import org.cep.core.frame.Frame;
import org.cep.core.frame.IpHeader;
import org.cep.core.frame.Packets;
import org.cep.core.wire.Problem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BypassSectionTest {
    private static final Map<String, Frame> FRAMES = new TreeMap<>(Map.of(
            "goose", frame("010ccd010001", "8100 8000" + Packets.goose(0x3EE, false, "LD0/LLN0$GO$Trip")),
            "sv", frame("010ccd040001", "8100 a020" + Packets.sv(0x4001, true, "0010")),
            "ssh", frame(Packets.ipv4(IpHeader.TCP, Packets.tcp(50000, 22, Packets.SYN))),
            "udp6", frame(Packets.ipv6(IpHeader.UDP, Packets.udp(319, 320, "cafe"))),
            "ping", frame(Packets.ipv4(IpHeader.ICMP, 0x2000, "01010101", "08" + Packets.zeros(7)))));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    everything                                              | goose ping ssh sv udp6
                    {dst-mac: 01-0C-CD-01-00-01}                            | goose
                    {dst-mac: 01:0c:cd:00:00:00/24, src-mac: 020000000001}  | goose sv
                    {dst-mac: 00:00:00:04:00:00/00:00:00:04:00:00}          | sv
                    {vlan: 0}                                               | goose
                    {vlan: [untagged, 32]}                                  | ping ssh sv udp6
                    {vlan: 01F-0x20}                                        | sv
                    {vlan: tagged, vlan-priority: 5-7}                      | sv
                    {EtherType: [GOOSE, 88ba, 34525]}                       | goose sv udp6
                    {src-ip: 192.0.2.0/24, dst-ip: 198.51.100.2}            | ping ssh
                    {src-ip: [192.0.3.0/255.255.255.0, '2001:DB8::/32']}    | udp6
                    {dst-ip: 0.0.0.0/0}                                     | ping ssh
                    {ip-protocol: tcp, dst-port: 022}                       | ssh
                    {ip-protocol: 17, src-port: 319..320}                   | udp6
                    {icmp-type: 8, ip-fragment: yes, ip-options: yes}       | ping
                    {APPID: [3ee, 0007]}                                    | goose
                    {appid: 16385}                                          | sv
                    {appid: 0x4000-0x7FFF}                                  | sv
                    {gocbRef: LD0/LLN0$GO$*}                                | goose
                    {gocb-ref: [LD0/LLN0$GO$Tri, ld0/*, '0010']}            | ``
                    {svID: 0010}                                            | sv
                    {svID: '0010 '}                                         | ``
                    {simulated: false}                                      | goose
                    {bytes: {offset: 12, value: 0800}}                      | ping ssh
                    {bytes: {in: data, offset: 0, value: C0 0E, mask: 0xf00f}} | udp6
                    {not: [{dst-port: 22}, {vlan: tagged}]}                 | ping udp6
                    {any: [ethertype: sv, {all: [vlan: untagged, dst-port: 22]}]} | ssh sv
                    [{appid: 3EE}, {icmp-type: 8}]                          | goose ping
                    """)
    void eachKeyTakesTheFramesThatItDescribes(String match, String expected) {
        Rules rules = with("bypass:\n- match: " + match).rules();
        assertThat(FRAMES.keySet().stream()
                        .filter(name -> new Classifier().first(rules, Side.BUS, FRAMES.get(name)) == 0)
                        .collect(Collectors.joining(" ")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    preset: ptpp                               | unknown preset 'ptpp'; did you mean 'ptp'?
                    {preset: ptp, action: allow}               | expected one of: bypass, protect, drop
                    {preset: ptp, from: buss}                  | did you mean 'bus'?
                    {preset: ptp, name: 'a"b'}                 | is not a rule name
                    {preset: ptp, match: }                     | 'match' has no value
                    {name: open, from: bus}                    | a rule needs 'preset' or 'match'
                    match: {}                                  | this match tests nothing
                    match: {not: {}}                           | this match tests nothing
                    match: {all: []}                           | 'all' has no value
                    match: {any: {vlan: 1, appid: 1}}          | 'any' takes a list
                    match: {port: 22}                          | did you mean 'src-port' or 'dst-port'?
                    match: {priority: 4}                       | did you mean 'vlan-priority'?
                    match: {dst-port: 22,102}                  | put them in [ ]
                    match: {dst-port: 65536}                   | is not a port from 0 to 65535
                    match: {dst-port: 1e3}                     | is not a port
                    match: {dst-port: 320-319}                 | must run upwards
                    match: {appid: 4000}                       | write 0x4000 if it is hexadecimal, or 0x0FA0 if it is decimal
                    match: {appid: '0010'}                     | is ambiguous as an APPID
                    match: {appid: 0x10-20}                    | is ambiguous
                    match: {vlan: 020}                         | write 0x020 if it is hexadecimal, or 20 if it is decimal
                    match: {ethertype: 0800}                   | is ambiguous as an EtherType
                    match: {ethertype: 0x8100}                 | looks behind tags
                    match: {ethertype: gose}                   | did you mean 'goose'?
                    match: {src-ip: 192.0.2.7/24}              | could mean one host or its network
                    match: {src-ip: 192.0.2.010}               | is not an IP address
                    match: {src-ip: 10.1}                      | is not an IP address
                    match: {src-ip: 192.0.2.256}               | is not an IP address
                    match: {src-ip: '::ffff:192.0.2.1'}        | is not an IP address
                    match: {src-ip: 192.0.2.0/33}              | from 0 to 32
                    match: {src-ip: 192.0.2.0/0.0.0.255}       | is not a prefix length
                    match: {dst-mac: 01:0c:cd:01:00:01/24}     | did you mean '01:0c:cd:00:00:00/24'
                    match: {sv-id: MU*1}                       | with * only at the end
                    match: {sv-id: 'MU01,MU02'}                | put several names in [ ]
                    {preset: ssh, dst-port: 22}                | 'dst-port' belongs under 'match'
                    match: {bytes: {offset: 0, value: 800}}    | two hexadecimal digits each
                    match: {bytes: {offset: 9240, value: 08}}  | from 0 to 9239
                    match: {bytes: {offset: 0, value: 08, mask: ffff}} | as many bytes as the value
                    match: {bytes: {offset: 0, value: 08, mask: f0}}   | bits set that the mask ignores
                    """)
    void badRulesAreRefusedWithTheirLine(String rule, String cause) {
        assertThatThrownBy(() -> with("bypass:\n- arp\n- " + rule))
                .isInstanceOf(Problem.class)
                .hasMessageStartingWith("/etc/cep/cep.yaml:6: ")
                .hasMessageContaining(cause);
    }

    @Test
    void presetsCanBeNarrowed() {
        Match narrowed = Match.all(Preset.SSH.match(), Match.is(Field.VLAN_ID, 20));
        assertThat(with("bypass: [{preset: ptp}, {preset: ssh, from: bus, action: drop, match: {vlan: 20}}]")
                        .rules()
                        .list())
                .containsExactly(Preset.PTP.rule(), new Rule("ssh", Set.of(Side.BUS), Action.DROP, narrowed));
    }

    @Test
    void defaultNamesGiveWayToTheOperators() {
        assertThat(with("bypass: [ptp, ptp, {match: everything}, {name: ptp-2, preset: arp}]")
                        .rules()
                        .list())
                .map(Rule::name)
                .containsExactly("ptp", "ptp-3", "rule-3", "ptp-2");
        assertThatThrownBy(() -> with("bypass:\n- {name: a, preset: ptp}\n- {name: A, preset: arp}"))
                .hasMessageEndingWith(":6: the rule on line 5 is already named 'A'");
    }

    @Test
    void accentsReadAlikeHoweverTheyAreComposed() {
        assertThat(with("bypass: [{name: Su" + (char) 0x308 + "d, preset: ptp}]")
                        .rules()
                        .list())
                .map(Rule::name)
                .containsExactly("Süd");
    }

    @Test
    void aThousandRulesAreTheLimit() {
        assertThat(with("bypass:\n" + "- ssh\n".repeat(1000)).rules().list()).hasSize(1000);
        assertThatThrownBy(() -> with("bypass:\n" + "- ssh\n".repeat(1001)))
                .hasMessageEndingWith(":1005: there are more rules than the limit of 1000");
    }
}
