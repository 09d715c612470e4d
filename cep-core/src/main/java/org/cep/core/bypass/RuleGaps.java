package org.cep.core.bypass;

import java.net.Inet4Address;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.frame.IpHeader;
import org.cep.core.wire.BigEndian;
import org.cep.core.wire.Text;
import org.cep.core.wire.WireWriter;

/**
 * Finds rules that let through only a part of what a TCP connection over IPv4 needs. It tries them on segments that are
 * made from each rule's own addresses and ports, and says nothing of a rule that none of those matches.
 */
public final class RuleGaps {
    private static final int MMS_PORT = 102;
    private static final int CLIENT_PORT = 49_999;
    private static final int MAX_TRIED = 3;

    /** One end of a connection. */
    private record Host(long mac, int ip, int port) {}

    private final Rules rules;
    private final Classifier classifier = new Classifier();
    private final SortedSet<Integer> used = new TreeSet<>();
    private final SortedSet<Integer> answered = new TreeSet<>();

    private RuleGaps(Rules rules) {
        this.rules = rules;
    }

    /** Each gap in words, with what mends it. */
    public static List<String> of(Rules rules) {
        return new RuleGaps(rules).find();
    }

    private List<String> find() {
        rules.list().stream().filter(RuleGaps::isForTcp).forEach(this::tryConnections);
        List<String> gaps = new ArrayList<>();
        used.stream()
                .filter(index -> !answered.contains(index))
                .forEach(index -> gaps.add("the rule " + name(index)
                        + " lets TCP through in one direction only, so no connection can be made; let the replies through"
                        + " too: leave out 'from', and match each address as source and as destination"));
        if (!used.isEmpty() && !Stream.of(Side.values()).allMatch(this::passesArp)) {
            gaps.add("the rule " + name(used.first())
                    + " needs ARP in both directions, or the two ends cannot find each other; add 'preset: arp'");
        }
        return gaps;
    }

    private static boolean isForTcp(Rule rule) {
        return bypasses(rule)
                && Stream.concat(
                                values(rule, Field.IP_PROTOCOL).filter(protocol -> protocol == IpHeader.TCP),
                                ports(rule).filter(port -> port == MMS_PORT))
                        .findAny()
                        .isPresent()
                && values(rule, Field.IP_PROTOCOL).noneMatch(protocol -> protocol == IpHeader.UDP);
    }

    private void tryConnections(Rule rule) {
        // Both ends may be in one block of addresses.
        List<Long> macs = tests(rule.match(), Match.Mac.class)
                .flatMap(mac -> Stream.of(
                        mac.address().bits(),
                        mac.address().bits() ^ (~mac.mask().bits() & 1)))
                .toList();
        List<Integer> ips = tests(rule.match(), Match.Prefix.class)
                .filter(prefix -> prefix.network() instanceof Inet4Address)
                .flatMap(prefix -> Stream.of(0, prefix.length() < 32 ? 1 : 0)
                        .map(low -> BigEndian.i32(prefix.network().getAddress(), 0) ^ low))
                .toList();
        int vlan = values(rule, Field.VLAN_ID).findFirst().orElse(Frame.ABSENT);
        List<Host> clients = hosts(macs, ips, CLIENT_PORT);
        for (int port : withOther(ports(rule), MMS_PORT)) {
            for (Host server : hosts(macs, ips, port)) {
                for (Host client : clients) {
                    if (client.mac == server.mac || client.ip == server.ip) {
                        continue;
                    }
                    Frame request = segment(client, server, vlan);
                    Frame reply = segment(server, client, vlan);
                    note(bypassing(Side.BUS, request), bypassing(Side.DEVICE, reply));
                    note(bypassing(Side.DEVICE, request), bypassing(Side.BUS, reply));
                }
            }
        }
    }

    private void note(int request, int reply) {
        for (int index : new int[] {request, reply}) {
            if (index != Classifier.NO_RULE && isForTcp(rules.list().get(index))) {
                used.add(index);
                if (request != Classifier.NO_RULE && reply != Classifier.NO_RULE) {
                    answered.add(index);
                }
            }
        }
    }

    /** A rule that names ARP may be narrowed in any way. */
    private boolean passesArp(Side side) {
        byte[] request = HexFormat.of().parseHex("ffffffffffff02000000fffe08060001080006040001" + "00".repeat(20));
        return bypassing(side, new Frame().wrap(request, request.length)) != Classifier.NO_RULE
                || rules.list().stream()
                        .filter(rule -> bypasses(rule) && rule.from().contains(side))
                        .flatMap(rule -> values(rule, Field.ETHERTYPE))
                        .anyMatch(type -> type == EtherType.ARP);
    }

    private int bypassing(Side side, Frame frame) {
        int index = classifier.first(rules, side, frame);
        return index != Classifier.NO_RULE && bypasses(rules.list().get(index)) ? index : Classifier.NO_RULE;
    }

    private static boolean bypasses(Rule rule) {
        return rule.action() != Action.PROTECT && rule.action() != Action.DROP;
    }

    private String name(int index) {
        return Text.quote(rules.list().get(index).name());
    }

    /** Those that a rule names, and one that it does not, whose addresses the port tells from the other end's. */
    private static List<Host> hosts(List<Long> macs, List<Integer> ips, int port) {
        return withOther(macs.stream(), 0x0200_FFFF_0000L | port).stream()
                .flatMap(mac ->
                        withOther(ips.stream(), 0xC612_0000 | port).stream().map(ip -> new Host(mac, ip, port)))
                .toList();
    }

    private static <T> List<T> withOther(Stream<T> named, T other) {
        return Stream.concat(named.distinct().limit(MAX_TRIED), Stream.of(other))
                .distinct()
                .toList();
    }

    private static Stream<Integer> ports(Rule rule) {
        return Stream.concat(values(rule, Field.DESTINATION_PORT), values(rule, Field.SOURCE_PORT));
    }

    /** The lower bound of each range. */
    private static Stream<Integer> values(Rule rule, Field field) {
        return tests(rule.match(), Match.Range.class)
                .filter(range -> range.field() == field)
                .map(Match.Range::low);
    }

    /** Those that are not negated. */
    private static <T> Stream<T> tests(Match match, Class<T> kind) {
        return switch (match) {
            case Match.All(List<Match> parts) -> parts.stream().flatMap(part -> tests(part, kind));
            case Match.Any(List<Match> parts) -> parts.stream().flatMap(part -> tests(part, kind));
            default -> Stream.of(match).filter(kind::isInstance).map(kind::cast);
        };
    }

    /** One of an open connection, with ACK set. */
    private static Frame segment(Host from, Host to, int vlan) {
        WireWriter out = new WireWriter().u48(to.mac).u48(from.mac);
        if (vlan != Frame.ABSENT) {
            out.i32(EtherType.VLAN << 16 | vlan);
        }
        byte[] bytes = out.fixed(HexFormat.of().parseHex("0800450000280000000040060000"))
                .i32(from.ip)
                .i32(to.ip)
                .i32(from.port << 16 | to.port)
                .fixed(HexFormat.of().parseHex("00000000000000005010000000000000"))
                .toArray();
        return new Frame().wrap(bytes, bytes.length);
    }
}
