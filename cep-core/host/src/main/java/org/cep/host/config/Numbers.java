package org.cep.host.config;

import java.util.Map;
import java.util.regex.Pattern;
import org.cep.core.bypass.Field;
import org.cep.core.bypass.Match;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.IpHeader;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.yaml.Spelling;

/** Reads the numbers in a match: one, a range such as {@code 319-320}, or a name. */
public final class Numbers {
    private static final int MAX_VLAN = 4095;
    private static final Pattern RANGE =
            Pattern.compile("(?i)((?:0x)?\\p{XDigit}{1,8})(?: *(?:-|\\.\\.) *((?:0x)?\\p{XDigit}{1,8}))?");
    private static final Match TAGGED = new Match.Range(Field.VLAN_ID, 0, MAX_VLAN);

    private static final Map<String, Match> VLANS = Map.of("tagged", TAGGED, "untagged", new Match.Not(TAGGED));
    private static final Map<String, Match> ETHER_TYPES = Map.of(
            "goose", Match.is(Field.ETHERTYPE, EtherType.GOOSE),
            "sv", Match.is(Field.ETHERTYPE, EtherType.SV),
            "ptp", Match.is(Field.ETHERTYPE, EtherType.PTP),
            "lldp", Match.is(Field.ETHERTYPE, EtherType.LLDP),
            "mrp", Match.is(Field.ETHERTYPE, EtherType.MRP),
            "supervision", Match.is(Field.ETHERTYPE, EtherType.SUPERVISION),
            "arp", Match.is(Field.ETHERTYPE, EtherType.ARP),
            "ipv4", Match.is(Field.ETHERTYPE, EtherType.IPV4),
            "ipv6", Match.is(Field.ETHERTYPE, EtherType.IPV6),
            "llc", new Match.Range(Field.ETHERTYPE, 0, 1500));
    private static final Map<String, Match> IP_PROTOCOLS = Map.of(
            "icmp", Match.is(Field.IP_PROTOCOL, IpHeader.ICMP),
            "igmp", Match.is(Field.IP_PROTOCOL, 2),
            "tcp", Match.is(Field.IP_PROTOCOL, IpHeader.TCP),
            "udp", Match.is(Field.IP_PROTOCOL, IpHeader.UDP),
            "icmpv6", Match.is(Field.IP_PROTOCOL, IpHeader.ICMPV6));

    /** How people write a field's numbers when they leave out {@code 0x}. */
    private enum Habit {
        DECIMAL,
        /** Decimal on a switch, but hexadecimal, padded with zeros, in an SCL file. */
        PADDED_HEX,
        EITHER
    }

    private record Kind(String what, Field field, int max, Habit habit, Map<String, Match> names) {}

    private Numbers() {}

    static Match vlan(String text) {
        return read(text, new Kind("a VLAN id", Field.VLAN_ID, MAX_VLAN, Habit.PADDED_HEX, VLANS));
    }

    static Match priority(String text) {
        return read(text, new Kind("a VLAN priority", Field.VLAN_PRIORITY, 7, Habit.DECIMAL, Map.of()));
    }

    static Match etherType(String text) {
        Match match = read(text, new Kind("an EtherType", Field.ETHERTYPE, 0xFFFF, Habit.EITHER, ETHER_TYPES));
        if (match instanceof Match.Range range
                && range.low() == range.high()
                && (EtherType.isVlan(range.low()) || range.low() == EtherType.HSR)) {
            throw new Problem(Text.quote(text) + " is a tag, and 'ethertype' looks behind tags; for VLANs use 'vlan'");
        }
        return match;
    }

    static Match ipProtocol(String text) {
        return read(text, new Kind("an IP protocol", Field.IP_PROTOCOL, 0xFF, Habit.DECIMAL, IP_PROTOCOLS));
    }

    static Match port(Field field, String text) {
        return read(text, new Kind("a port", field, 0xFFFF, Habit.DECIMAL, Map.of()));
    }

    static Match icmpType(String text) {
        return read(text, new Kind("an ICMP type", Field.ICMP_TYPE, 0xFF, Habit.DECIMAL, Map.of()));
    }

    public static Match appId(String text) {
        return read(text, new Kind("an APPID", Field.APPID, 0xFFFF, Habit.EITHER, Map.of()));
    }

    private static Match read(String text, Kind kind) {
        for (var name : kind.names().entrySet()) {
            if (Spelling.same(name.getKey(), text)) {
                return name.getValue();
            }
        }
        var range = RANGE.matcher(text);
        if (!range.matches()) {
            throw refusal(text, kind);
        }
        String first = range.group(1);
        String last = range.group(2) == null ? first : range.group(2);
        // In "0x10-20" or "10-1F", one end's base says nothing sure about the other's.
        Habit habit = isHex(first) == isHex(last) ? kind.habit() : Habit.EITHER;
        int low = number(first, kind, habit);
        int high = number(last, kind, habit);
        if (low > high) {
            throw new Problem("the range " + Text.quote(text) + " must run upwards");
        }
        return new Match.Range(kind.field(), low, high);
    }

    private static int number(String text, Kind kind, Habit habit) {
        boolean marked = text.regionMatches(true, 0, "0x", 0, 2);
        long hex = Long.parseLong(marked ? text.substring(2) : text, 16);
        long value = isHex(text) ? hex : Long.parseLong(text);
        if (value > kind.max() || (isHex(text) && !marked && kind.habit() == Habit.DECIMAL)) {
            throw refusal(text, kind);
        }
        boolean mayBeHex = habit == Habit.EITHER || (habit == Habit.PADDED_HEX && text.startsWith("0"));
        if (mayBeHex && hex != value && hex <= kind.max()) {
            throw new Problem("%s is ambiguous as %s; write 0x%s if it is hexadecimal, or %s if it is decimal"
                    .formatted(
                            Text.quote(text),
                            kind.what(),
                            text,
                            habit == Habit.EITHER ? "0x%04X".formatted(value) : Long.toString(value)));
        }
        return (int) value;
    }

    private static boolean isHex(String text) {
        return !text.chars().allMatch(Character::isDigit);
    }

    private static Problem refusal(String text, Kind kind) {
        String max = kind.habit() == Habit.EITHER ? "0x%X".formatted(kind.max()) : Integer.toString(kind.max());
        String advice = "";
        if (text.contains(",")) {
            advice = "; put several values in [ ]";
        } else if (!kind.names().isEmpty() && Character.isLetter(text.charAt(0))) {
            advice = " or a known name; "
                    + Spelling.suggest(
                            text, kind.names().keySet().stream().sorted().toList());
        }
        return new Problem(Text.quote(text) + " is not " + kind.what() + " from 0 to " + max + advice);
    }
}
