package org.cep.core.bypass;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Text;
import org.jspecify.annotations.Nullable;

/** Says why a match holds for a frame, or why not. The live matcher judges each test; this only puts it into words. */
public final class MatchExplanation {
    private final IdentityHashMap<Match, Condition> lowered = new IdentityHashMap<>();
    private final Headers headers = new Headers();
    private Frame frame = new Frame();

    /** The tests that settle the matter, each with the frame's own value. */
    public List<String> of(Match match, Frame subject) {
        frame = subject;
        headers.wrap(subject);
        return deciding(match).distinct().toList();
    }

    private boolean holds(Match match) {
        return lowered.computeIfAbsent(match, MatchCompiler::of).holds(headers);
    }

    private Stream<String> deciding(Match match) {
        boolean holds = holds(match);
        return switch (match) {
            case Match.All(List<Match> parts) ->
                parts.isEmpty() ? Stream.of("every frame matches") : deciding(parts, holds, holds);
            case Match.Any(List<Match> parts) -> deciding(parts, holds, !holds);
            case Match.Not(Match part) -> deciding(part);
            case Match.Range range -> Stream.of(range(range, holds));
            case Match.Mac mac ->
                Stream.of(say(
                        end(mac.end()) + "-mac",
                        new MacAddress(mac.end() == Match.End.SOURCE ? frame.source() : frame.destination()).toString(),
                        mac.address() + (mac.mask().equals(Match.Mac.EXACT) ? "" : "/" + mac.mask()),
                        holds));
            case Match.Prefix prefix ->
                Stream.of(say(
                        end(prefix.end()) + "-ip",
                        FrameDescription.ipAddress(frame, prefix.end()).orElse(null),
                        prefix.network().getHostAddress()
                                + (prefix.length() == prefix.network().getAddress().length * 8
                                        ? ""
                                        : "/" + prefix.length()),
                        holds));
            case Match.StreamName name ->
                Stream.of(say(
                        name.etherType() == EtherType.GOOSE ? "gocb-ref" : "sv-id",
                        FrameDescription.streamName(frame)
                                .filter(_ -> frame.etherType() == name.etherType())
                                .map(Text::quote)
                                .orElse(null),
                        Text.quote(name.text() + (name.prefix() ? "*" : "")),
                        holds));
            case Match.Bytes bytes -> Stream.of(bytes(bytes, holds));
        };
    }

    private Stream<String> deciding(List<Match> parts, boolean outcome, boolean takesAll) {
        return parts.stream()
                .filter(part -> holds(part) == outcome)
                .limit(takesAll ? parts.size() : 1)
                .flatMap(this::deciding);
    }

    private String range(Match.Range range, boolean holds) {
        Field field = range.field();
        int value = headers.number(field);
        return say(
                key(field),
                value == Frame.ABSENT ? null : number(field, value),
                number(field, range.low()) + (range.low() == range.high() ? "" : "-" + number(field, range.high())),
                holds);
    }

    private String bytes(Match.Bytes bytes, boolean holds) {
        String part = bytes.anchor().name().toLowerCase(Locale.ROOT).replace('_', '-');
        int size = bytes.value().length() / 2;
        boolean present = headers.word(bytes.anchor(), bytes.offset() + size - 1, 1, 0) != Frame.ABSENT;
        if (!present || bytes.mask().matches("0+")) {
            return part + (present ? " has at least " : " has fewer than ") + (bytes.offset() + size) + " bytes";
        }
        return say(
                part + "[" + bytes.offset() + "]",
                IntStream.range(0, size)
                        .mapToObj(i -> "%02x".formatted(headers.word(bytes.anchor(), bytes.offset() + i, 1, 0xFF)))
                        .collect(Collectors.joining()),
                bytes.value() + (bytes.mask().matches("f+") ? "" : "/" + bytes.mask()),
                holds);
    }

    private static String say(String key, @Nullable String value, String wanted, boolean holds) {
        if (value == null) {
            return "no " + key;
        }
        return key + " " + value + (holds && value.equals(wanted) ? "" : (holds ? " matches " : " is not ") + wanted);
    }

    static String number(Field field, int value) {
        return switch (field) {
            case ETHERTYPE, APPID -> "0x%04x".formatted(value);
            case IP_FRAGMENT, IP_OPTIONS, SIMULATED, PDU_SIMULATED -> Boolean.toString(value != 0);
            default -> Integer.toString(value);
        };
    }

    static String key(Field field) {
        return switch (field) {
            case VLAN_ID -> "vlan";
            case SOURCE_PORT -> "src-port";
            case DESTINATION_PORT -> "dst-port";
            default -> field.name().toLowerCase(Locale.ROOT).replace('_', '-');
        };
    }

    static String end(Match.End end) {
        return end == Match.End.SOURCE ? "src" : "dst";
    }
}
