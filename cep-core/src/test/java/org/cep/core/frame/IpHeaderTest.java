package org.cep.core.frame;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cep.core.frame.Frame.ABSENT;
import static org.cep.core.frame.IpHeader.ICMP;
import static org.cep.core.frame.IpHeader.ICMPV6;
import static org.cep.core.frame.IpHeader.TCP;
import static org.cep.core.frame.IpHeader.UDP;
import static org.cep.core.frame.Packets.SYN;
import static org.cep.core.frame.Packets.frame;
import static org.cep.core.frame.Packets.ipv4;
import static org.cep.core.frame.Packets.ipv6;
import static org.cep.core.frame.Packets.tcp;
import static org.cep.core.frame.Packets.udp;
import static org.cep.core.frame.Packets.zeros;

import java.util.List;
import org.junit.jupiter.api.Test;

class IpHeaderTest {
    private static final String SEGMENT = tcp(5000, 22, SYN);

    private final IpHeader ip = new IpHeader();

    @Test
    void findsPortsBehindTagsAndOptions() {
        read("8100 0005" + ipv4(TCP, 0x4000, "0066 0066", SEGMENT));
        assertThat(List.of(ip.version(), ip.protocol(), ip.sourcePort(), ip.destinationPort(), ip.dataOffset()))
                .containsExactly(4, TCP, 5000, 22, 62);
        assertThat(ip.hasOptions()).isTrue();
        assertThat(ip.isFragment()).isFalse();
    }

    @Test
    void findsPortsBehindExtensionHeaders() {
        read(ipv6(0, "2b00" + zeros(6) + "3c01" + zeros(14) + "1100" + zeros(6) + udp(1, 319, "")));
        assertThat(List.of(ip.version(), ip.protocol(), ip.destinationPort())).containsExactly(6, UDP, 319);
        assertThat(ip.hasOptions()).isTrue();
        assertThat(read(ipv6(TCP, SEGMENT)).hasOptions()).isFalse();
    }

    @Test
    void onlyTheFirstFragmentHasPorts() {
        for (String first : List.of(ipv4(TCP, 0x2000, "", SEGMENT), ipv6(44, "0600 0001 00000000" + SEGMENT))) {
            assertThat(read(first).destinationPort()).isEqualTo(22);
            assertThat(ip.isFragment()).isTrue();
        }
        for (String later : List.of(ipv4(TCP, 1, "", SEGMENT), ipv6(44, "0600 0008 00000000" + SEGMENT))) {
            assertThat(read(later).destinationPort()).isEqualTo(ABSENT);
            assertThat(ip.protocol()).isEqualTo(TCP);
            assertThat(ip.isFragment()).isTrue();
        }
    }

    @Test
    void paddingIsNoHeader() {
        assertThat(read(ipv4(TCP, "") + SEGMENT).destinationPort()).isEqualTo(ABSENT);
        assertThat(read(ipv6(TCP, "") + SEGMENT).destinationPort()).isEqualTo(ABSENT);
        assertThat(read(ipv6(0, "0601" + zeros(6)) + zeros(8) + SEGMENT).protocol())
                .isEqualTo(ABSENT);
    }

    @Test
    void brokenHeadersHaveNoFields() {
        String packet = ipv4(TCP, SEGMENT);
        assertThat(read(packet.replace("4500", "6500")).version()).isEqualTo(ABSENT);
        assertThat(read(packet.replace("4500", "4400")).version()).isEqualTo(ABSENT);
        assertThat(read(packet.replace("4500 0028", "4500 0029")).version()).isEqualTo(ABSENT);
        assertThat(read(packet.replace("5002", "4002")).sourcePort()).isEqualTo(ABSENT);
        assertThat(read(packet.replace("5002", "6002")).sourcePort()).isEqualTo(ABSENT);
    }

    @Test
    void stopsAfterEightExtensionHeaders() {
        String last = "0600" + zeros(6) + SEGMENT;
        assertThat(read(ipv6(0, zeros(7 * 8) + last)).protocol()).isEqualTo(TCP);
        assertThat(read(ipv6(0, zeros(8 * 8) + last)).protocol()).isEqualTo(ABSENT);
    }

    @Test
    void icmpBelongsToItsOwnVersionOfIp() {
        assertThat(read(ipv4(ICMP, "08" + zeros(7))).icmpType()).isEqualTo(8);
        assertThat(read(ipv6(ICMPV6, "80" + zeros(7))).icmpType()).isEqualTo(128);
        assertThat(read(ipv4(ICMPV6, "80" + zeros(7))).icmpType()).isEqualTo(ABSENT);
        assertThat(read(ipv6(ICMP, "08" + zeros(7))).icmpType()).isEqualTo(ABSENT);
    }

    private IpHeader read(String rest) {
        return ip.wrap(frame(rest));
    }
}
