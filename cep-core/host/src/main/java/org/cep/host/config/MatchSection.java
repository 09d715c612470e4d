package org.cep.host.config;

import static java.util.Objects.requireNonNull;
import static org.cep.core.bypass.Match.End.DESTINATION;
import static org.cep.core.bypass.Match.End.SOURCE;

import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.cep.core.bypass.Field;
import org.cep.core.bypass.Match;
import org.cep.core.bypass.OffsetBase;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.yaml.Mapping;
import org.cep.host.yaml.Node;
import org.cep.host.yaml.Spelling;

/** Reads a rule's {@code match}. All of its keys must hold, and a list under a key gives alternatives. */
public final class MatchSection {
    private static final int MAX_ALTERNATIVES = 1000;
    private static final int MAX_NAME = 255;
    private static final int MAX_BYTES = 128;
    private static final Pattern STREAM_NAME = Pattern.compile("[ -~&&[^*]]{0," + MAX_NAME + "}\\*?");
    private static final Map<String, OffsetBase> ANCHORS = Map.of(
            "frame",
            OffsetBase.FRAME,
            "payload",
            OffsetBase.PAYLOAD,
            "ip-payload",
            OffsetBase.IP_PAYLOAD,
            "data",
            OffsetBase.DATA);
    private static final Map<String, Function<Node, Match>> KEYS = keys();

    private MatchSection() {}

    static Match read(Node node) {
        return alternatives(node, MatchSection::one);
    }

    /** Catches the commonest slip: tests that line up with {@code match} instead of lying under it. */
    static void refuseStrays(Node rule) {
        for (String key : KEYS.keySet()) {
            rule.peek(key).ifPresent(stray -> {
                throw stray.problem("'" + key + "' belongs under 'match', indented further than it");
            });
        }
    }

    static Match allOf(List<Match> parts) {
        return parts.size() == 1 ? parts.getFirst() : new Match.All(parts);
    }

    private static Map<String, Function<Node, Match>> keys() {
        Map<String, Function<Node, Match>> keys = new LinkedHashMap<>();
        keys.put("src-mac", node -> node.as(text -> Addresses.mac(SOURCE, text)));
        keys.put("dst-mac", node -> node.as(text -> Addresses.mac(DESTINATION, text)));
        keys.put("vlan", node -> node.as(Numbers::vlan));
        keys.put("vlan-priority", node -> node.as(Numbers::priority));
        keys.put("ethertype", node -> node.as(Numbers::etherType));
        keys.put("src-ip", node -> node.as(text -> Addresses.prefix(SOURCE, text)));
        keys.put("dst-ip", node -> node.as(text -> Addresses.prefix(DESTINATION, text)));
        keys.put("ip-protocol", node -> node.as(Numbers::ipProtocol));
        keys.put("ip-fragment", node -> flag(Field.IP_FRAGMENT, node));
        keys.put("ip-options", node -> flag(Field.IP_OPTIONS, node));
        keys.put("src-port", node -> node.as(text -> Numbers.port(Field.SOURCE_PORT, text)));
        keys.put("dst-port", node -> node.as(text -> Numbers.port(Field.DESTINATION_PORT, text)));
        keys.put("icmp-type", node -> node.as(Numbers::icmpType));
        keys.put("appid", node -> node.as(Numbers::appId));
        keys.put("gocb-ref", node -> streamName(EtherType.GOOSE, node));
        keys.put("sv-id", node -> streamName(EtherType.SV, node));
        keys.put("simulated", node -> flag(Field.SIMULATED, node));
        keys.put("pdu-simulated", node -> flag(Field.PDU_SIMULATED, node));
        keys.put("bytes", MatchSection::bytes);
        keys.put("all", MatchSection::one);
        keys.put("any", MatchSection::one);
        keys.put("not", MatchSection::one);
        return keys;
    }

    private static Match one(Node node) {
        if (!node.isMapping() && !node.isList() && Spelling.same("everything", node.text())) {
            return Match.EVERYTHING;
        }
        Mapping tests = node.mapping(KEYS.keySet().toArray(String[]::new));
        if (tests.keys().isEmpty()) {
            throw node.problem("this match tests nothing; to take every frame, write 'everything'");
        }
        return allOf(
                tests.keys().stream().map(key -> test(key, tests.require(key))).toList());
    }

    private static Match test(String key, Node value) {
        Function<Node, Match> reader = requireNonNull(KEYS.get(key));
        if (key.equals("any") && value.isMapping() && value.size() > 1) {
            throw value.problem("'any' takes a list: put a '-' before each alternative");
        }
        return switch (key) {
            case "all" ->
                allOf(value.oneOrMore(MAX_ALTERNATIVES).stream().map(reader).toList());
            case "not" -> new Match.Not(alternatives(value, reader));
            default -> alternatives(value, reader);
        };
    }

    private static Match alternatives(Node node, Function<Node, Match> reader) {
        List<Match> parts =
                node.oneOrMore(MAX_ALTERNATIVES).stream().map(reader).toList();
        return parts.size() == 1 ? parts.getFirst() : new Match.Any(parts);
    }

    private static Match flag(Field field, Node node) {
        return Match.is(field, node.flag() ? 1 : 0);
    }

    private static Match streamName(int etherType, Node node) {
        String text = node.verbatim();
        return node.as(_ -> streamName(etherType, text));
    }

    public static Match streamName(int etherType, String text) {
        if (text.contains(",")) {
            throw new Problem("put several names in [ ]; for one name with a comma, write * in place of the rest");
        }
        if (!STREAM_NAME.matcher(text).matches()) {
            throw new Problem(Text.quote(text) + " is not a stream's name: up to " + MAX_NAME
                    + " printable ASCII characters, with * only at the end");
        }
        boolean prefix = text.endsWith("*");
        return new Match.StreamName(etherType, prefix ? text.substring(0, text.length() - 1) : text, prefix);
    }

    private static Match bytes(Node node) {
        Mapping settings = node.mapping("offset", "value", "mask", "in");
        OffsetBase anchor = settings.get("in")
                .map(part -> part.oneOf("part of a frame", ANCHORS))
                .orElse(OffsetBase.FRAME);
        String value = hex(settings.require("value"));
        String mask = settings.get("mask").map(MatchSection::hex).orElse("f".repeat(value.length()));
        int offset = (int) settings.require("offset").integer(0, Frame.MAX_LENGTH - value.length() / 2);
        if (mask.length() != value.length()) {
            throw settings.require("mask").problem("the mask needs as many bytes as the value: " + value.length() / 2);
        }
        for (int i = 0; i < value.length(); i++) {
            if ((HexFormat.fromHexDigit(value.charAt(i)) & ~HexFormat.fromHexDigit(mask.charAt(i))) != 0) {
                throw settings.require("value").problem("the value has bits set that the mask ignores");
            }
        }
        return new Match.Bytes(anchor, offset, value, mask);
    }

    private static String hex(Node node) {
        StringBuilder digits = new StringBuilder();
        for (String group : node.text().toLowerCase(Locale.ROOT).split("[ :-]+", -1)) {
            String pairs = group.startsWith("0x") ? group.substring(2) : group;
            digits.append(pairs);
            if (!pairs.matches("\\p{XDigit}+") || pairs.length() % 2 != 0 || digits.length() > 2 * MAX_BYTES) {
                throw node.problem(Text.quote(node.text()) + " is not 1 to " + MAX_BYTES
                        + " bytes of two hexadecimal digits each, such as '42 42 03'");
            }
        }
        return digits.toString();
    }
}
