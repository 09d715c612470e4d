package org.cep.core.bypass;

import static org.cep.core.bypass.Field.DESTINATION_PORT;
import static org.cep.core.bypass.Field.ETHERTYPE;
import static org.cep.core.bypass.Field.ICMP_TYPE;
import static org.cep.core.bypass.Field.IP_FRAGMENT;
import static org.cep.core.bypass.Field.IP_OPTIONS;
import static org.cep.core.bypass.Field.IP_PROTOCOL;
import static org.cep.core.bypass.Field.IP_VERSION;
import static org.cep.core.bypass.Field.SOURCE_PORT;
import static org.cep.core.bypass.Match.all;
import static org.cep.core.bypass.Match.any;
import static org.cep.core.bypass.Match.is;
import static org.cep.core.bypass.OffsetBase.DATA;
import static org.cep.core.bypass.OffsetBase.IP_PAYLOAD;
import static org.cep.core.bypass.OffsetBase.PAYLOAD;

import java.util.Locale;
import java.util.stream.Stream;
import org.cep.core.bypass.Match.Bytes;
import org.cep.core.bypass.Match.Range;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.IpHeader;
import org.cep.core.frame.MacAddress;

/** Ready-made matches. Each asks for what makes a receiver treat a frame as that protocol, never for an address alone. */
public enum Preset {
    PTP,
    NTP,
    ARP,
    LLDP,
    STP,
    MRP,
    EAPOL,
    PRP_SUPERVISION,
    HSR_SUPERVISION,
    ICMP,
    SSH,
    MMS,
    R_GOOSE,
    R_SV,
    IGMP;

    private static final Match CLIENT_PORT = new Range(DESTINATION_PORT, 1024, 0xFFFF);

    /** The rule that bypasses this protocol in both directions, named after it. */
    public Rule rule() {
        return new Rule(toString(), Rule.BOTH_SIDES, Action.BYPASS, match());
    }

    public Match match() {
        return switch (this) {
            case PTP ->
                any(
                        all(is(ETHERTYPE, EtherType.PTP), ptpVersion2(PAYLOAD)),
                        all(whole(IpHeader.UDP), new Range(DESTINATION_PORT, 319, 320), ptpVersion2(DATA)));
            case NTP -> ntp();
            // A request or a reply about an IPv4 address.
            case ARP -> all(is(ETHERTYPE, EtherType.ARP), oneOf(2, "080006040001", "080006040002"), holds(PAYLOAD, 28));
            // The first TLV is the chassis id.
            case LLDP ->
                all(
                        is(ETHERTYPE, EtherType.LLDP),
                        any(to(0x0180_C200_000EL), to(0x0180_C200_0003L), to(0x0180_C200_0000L)),
                        new Bytes(PAYLOAD, 0, "02", "fe"));
            // A length in place of an EtherType, the bridges' LLC address, and protocol 0.
            case STP -> all(new Range(ETHERTYPE, 7, 1500), to(0x0180_C200_0000L), new Bytes(PAYLOAD, 0, "4242030000"));
            case MRP -> all(is(ETHERTYPE, EtherType.MRP), toBlock(0x0115_4E00_0000L), new Bytes(PAYLOAD, 0, "0001"));
            // A switch may answer at the device's own address, and MACsec's key agreement is EAPOL too.
            case EAPOL -> all(is(ETHERTYPE, EtherType.EAPOL), holds(PAYLOAD, 4));
            case PRP_SUPERVISION -> supervision("1406", "1506");
            case HSR_SUPERVISION -> supervision("1606", "160c", "1706", "170c");
            case ICMP -> icmp();
            case SSH -> tcpService(22);
            case MMS -> tcpService(102);
            case R_GOOSE -> routed("a1");
            case R_SV -> routed("a2");
            case IGMP -> igmp();
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** IEC 61850-90-5: the connectionless transport's header, and then the kind of session. */
    private static Match routed(String session) {
        return all(whole(IpHeader.UDP), is(DESTINATION_PORT, 102), new Bytes(DATA, 0, "0140" + session));
    }

    /** Queries, reports and leaves. They carry the router alert option, so their header may have one word more. */
    private static Match igmp() {
        return all(
                is(IP_VERSION, 4),
                is(IP_PROTOCOL, 2),
                is(IP_FRAGMENT, 0),
                any(is(IP_OPTIONS, 0), all(new Bytes(PAYLOAD, 0, "46"), new Bytes(PAYLOAD, 20, "9404"))),
                any(Stream.of("11", "12", "16", "17", "22")
                        .map(type -> new Bytes(IP_PAYLOAD, 0, type))
                        .toArray(Match[]::new)));
    }

    private static Match ptpVersion2(OffsetBase anchor) {
        return all(new Bytes(anchor, 1, "02", "0f"), holds(anchor, 34));
    }

    /** Versions 1 to 4. Modes 6 and 7 reconfigure a server, and only a server's reply may go to another port. */
    private static Match ntp() {
        return all(
                whole(IpHeader.UDP),
                holds(DATA, 48),
                firstByte("38", "08", "10", "18", "20"),
                any(
                        all(is(DESTINATION_PORT, 123), firstByte("07", "01", "02", "03", "04", "05")),
                        all(is(SOURCE_PORT, 123), CLIENT_PORT, firstByte("07", "04"))));
    }

    /** The first TLV tells PRP from HSR, and both from the first HSR tag, which had this EtherType and wrapped anything. */
    private static Match supervision(String... firstTlvs) {
        return all(is(ETHERTYPE, EtherType.SUPERVISION), toBlock(0x0115_4E00_0100L), oneOf(4, firstTlvs));
    }

    /** Multicast listener reports, which neighbour discovery needs, always come behind a hop-by-hop header. */
    private static Match icmp() {
        Match listeners = all(is(IP_VERSION, 6), any(new Range(ICMP_TYPE, 130, 132), is(ICMP_TYPE, 143)));
        return all(new Range(ICMP_TYPE, 0, 255), is(IP_FRAGMENT, 0), any(is(IP_OPTIONS, 0), listeners));
    }

    /** Anyone can send from the service's port, so such a segment must be unable to open a connection. */
    private static Match tcpService(int port) {
        Match ack = new Bytes(IP_PAYLOAD, 13, "10", "10");
        Match resetWithoutSyn = new Bytes(IP_PAYLOAD, 13, "04", "06");
        return all(
                whole(IpHeader.TCP),
                any(is(DESTINATION_PORT, port), all(is(SOURCE_PORT, port), CLIENT_PORT, any(ack, resetWithoutSyn))));
    }

    /** A fragment can be completed by another, and an option can route the packet onwards. */
    private static Match whole(int protocol) {
        return all(is(IP_PROTOCOL, protocol), is(IP_FRAGMENT, 0), is(IP_OPTIONS, 0));
    }

    private static Match holds(OffsetBase anchor, int size) {
        return new Bytes(anchor, size - 1, "00", "00");
    }

    private static Match oneOf(int offset, String... values) {
        return any(Stream.of(values)
                .map(value -> new Bytes(PAYLOAD, offset, value))
                .toArray(Match[]::new));
    }

    private static Match firstByte(String mask, String... values) {
        return any(
                Stream.of(values).map(value -> new Bytes(DATA, 0, value, mask)).toArray(Match[]::new));
    }

    private static Match to(long address) {
        return new Match.Mac(Match.End.DESTINATION, new MacAddress(address), Match.Mac.EXACT);
    }

    private static Match toBlock(long first) {
        return new Match.Mac(Match.End.DESTINATION, new MacAddress(first), new MacAddress(0xFFFF_FFFF_FF00L));
    }
}
