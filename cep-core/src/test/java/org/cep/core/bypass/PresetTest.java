package org.cep.core.bypass;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cep.core.frame.IpHeader.ICMP;
import static org.cep.core.frame.IpHeader.ICMPV6;
import static org.cep.core.frame.IpHeader.TCP;
import static org.cep.core.frame.IpHeader.UDP;
import static org.cep.core.frame.Packets.ACK;
import static org.cep.core.frame.Packets.RST;
import static org.cep.core.frame.Packets.SYN;
import static org.cep.core.frame.Packets.frame;
import static org.cep.core.frame.Packets.goose;
import static org.cep.core.frame.Packets.ipv4;
import static org.cep.core.frame.Packets.ipv6;
import static org.cep.core.frame.Packets.tcp;
import static org.cep.core.frame.Packets.udp;
import static org.cep.core.frame.Packets.zeros;

import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.core.frame.Frame;
import org.cep.core.frame.Packets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PresetTest {
    private static final Map<Preset, Rules> ALONE = Stream.of(Preset.values())
            .collect(Collectors.toMap(preset -> preset, preset -> Rules.of(List.of(preset.rule()))));
    private static final String PRP_TRAILER = "0001 a034 88fb";
    private static final String PTP = "0002" + zeros(42);
    private static final String GOOSE = goose(2, false, "BAY1LD0/LLN0$GO$Trip") + zeros(20);

    @ParameterizedTest
    @CsvSource({
        "ptp-v2.1.pcap, '{[ptp]=38}'",
        "prp-ptp.pcap, '{[prp-supervision]=16, [ptp]=98}'",
        "hsr-supervision-vlan.pcap, '{[hsr-supervision]=50}'",
        "rstp.pcap, '{[stp]=30}'",
        "ntp.pcap, '{[ntp]=2}'",
        "mms.pcap, '{[mms]=22}'",
        "goose-vlan0.pcap, '{[]=79}'",
        "sv-9-2le-4800.pcap, '{[]=10161}'"
    })
    void realTrafficMatchesItsOwnPresetAloneBehindAnyTags(String capture, String expected) throws IOException {
        for (String tags : List.of("", "8100 8000", "8100 0001 892f 0034 0001")) {
            Map<String, Integer> counts = new TreeMap<>();
            for (byte[] real : Packets.capture(capture)) {
                String hex = HexFormat.of().formatHex(real);
                Frame frame =
                        frame(hex.substring(0, 12), tags + hex.substring(24) + (tags.isEmpty() ? "" : PRP_TRAILER));
                counts.merge(matching(frame).toString(), 1, Integer::sum);
            }
            assertThat(counts).hasToString(expected);
        }
    }

    @Test
    void protocolsWithoutACaptureMatchToo() {
        admits(Preset.ARP, frame("ffffffffffff", "0806 0001 0800 0604 0001" + zeros(20)));
        admits(Preset.LLDP, frame("0180c200000e", "88cc 0207 04" + zeros(40)));
        admits(Preset.EAPOL, frame("0180c2000003", "888e 0201 0000"));
        admits(Preset.EAPOL, frame("020000000001", "888e 0200 0005 0101 0005 01" + zeros(37)));
        admits(Preset.MRP, frame("01154e000001", "88e3 0001 0212" + zeros(40)));
        admits(Preset.PTP, frame(ipv4(UDP, udp(319, 319, PTP))));
        admits(Preset.PTP, frame(ipv6(UDP, udp(320, 320, PTP))));
        admits(Preset.ICMP, frame(ipv4(ICMP, "08" + zeros(7))));
        admits(Preset.ICMP, frame(ipv6(ICMPV6, "87" + zeros(23))));
        admits(Preset.ICMP, frame(ipv6(0, "3a00 0502 0000 0100 8f" + zeros(27))));
        admits(Preset.SSH, frame(ipv6(TCP, tcp(50000, 22, SYN))));
        admits(Preset.SSH, frame(ipv4(TCP, tcp(22, 50000, SYN | ACK))));
        admits(Preset.SSH, frame(ipv4(TCP, tcp(22, 50000, RST))));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "011b19000000",
                "0180c200000e",
                "0180c2000000",
                "0180c2000003",
                "01154e000001",
                "01154e000100",
                "ffffffffffff"
            })
    void gooseMatchesNoPresetWhateverItsAddressTagsOrTrailer(String destination) {
        refuses(frame(destination, GOOSE));
        refuses(frame(destination, GOOSE + PRP_TRAILER));
        refuses(frame(destination, "8100 88f7" + GOOSE));
        refuses(frame(destination, "892f 88f7 88fb" + GOOSE));
        refuses(frame(destination, "88fb 0034 0001" + GOOSE));
        refuses(frame(destination, "0050 aaaa03 000000" + GOOSE));
    }

    @Test
    void routedStreamsAndTheirGroupsMatchNothingElse() {
        admits(Preset.R_GOOSE, frame(ipv4(UDP, Packets.routed("a1"))));
        admits(Preset.R_SV, frame(ipv6(UDP, Packets.routed("a2"))));
        admits(Preset.IGMP, frame(ipv4(2, 0, "94040000", "16" + zeros(7))));
        admits(Preset.IGMP, frame(ipv4(2, "11" + zeros(7))));
        refuses(frame(ipv4(UDP, Packets.routed("a0"))));
        refuses(frame(ipv4(UDP, udp(102, 161, "0140a1" + zeros(40)))));
        refuses(frame(ipv4(2, 0, "8307 04c0000209 00", "16" + zeros(7))));
        refuses(frame(ipv4(2, "13" + zeros(7))));
    }

    @ParameterizedTest
    @ValueSource(ints = {22, 102})
    void serviceSourcePortOpensNoConnection(int port) {
        for (int flags : new int[] {SYN, SYN | RST, SYN | 0x01, SYN | 0xC0, 0}) {
            refuses(frame(ipv4(TCP, tcp(port, 20000, flags))));
            refuses(frame(ipv6(TCP, tcp(port, 20000, flags))));
        }
        refuses(frame(ipv4(TCP, tcp(port, 502, ACK))));
        refuses(frame(ipv4(UDP, udp(port, port, zeros(20)))));
    }

    @Test
    void fragmentsOptionsAndExtensionHeadersDoNotPassForPorts() {
        String ssh = tcp(50000, 22, SYN);
        String telnet = tcp(50000, 23, SYN);
        refuses(frame(ipv4(TCP, 1, "", ssh)));
        refuses(frame(ipv4(TCP, 0x2000, "", ssh)));
        refuses(frame(ipv4(TCP, 0, "0101 0016", telnet)));
        refuses(frame(ipv4(TCP, 0, "8307 04c0000209 00", ssh)));
        refuses(frame(ipv4(TCP, "") + ssh));
        refuses(frame(ipv4(ICMP, 1, "", zeros(8))));
        refuses(frame(ipv6(60, "0600 0016 00000000" + telnet)));
        refuses(frame(ipv6(44, "0600 0008 00000000" + ssh)));
        refuses(frame(ipv6(43, "3a00" + zeros(6) + "80" + zeros(7))));
    }

    @Test
    void timePortsCarryOnlyTime() {
        refuses(frame(ipv4(UDP, udp(123, 161, "24" + zeros(47)))));
        refuses(frame(ipv4(UDP, udp(123, 20000, "23" + zeros(47)))));
        refuses(frame(ipv4(UDP, udp(50000, 123, "16" + zeros(47)))));
        refuses(frame(ipv4(UDP, udp(50000, 123, "17" + zeros(47)))));
        refuses(frame(ipv4(UDP, udp(50000, 123, "23")) + zeros(47)));
        refuses(frame(ipv4(UDP, udp(319, 161, PTP))));
        refuses(frame("88f7 0002"));
    }

    private static void admits(Preset preset, Frame frame) {
        assertThat(matching(frame)).containsExactly(preset);
    }

    private static void refuses(Frame frame) {
        assertThat(matching(frame)).isEmpty();
    }

    private static List<Preset> matching(Frame frame) {
        Classifier classifier = new Classifier();
        return Stream.of(Preset.values())
                .filter(preset -> classifier.first(ALONE.get(preset), Side.BUS, frame) == 0)
                .toList();
    }
}
