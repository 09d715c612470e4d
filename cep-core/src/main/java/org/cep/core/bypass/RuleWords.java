package org.cep.core.bypass;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.core.frame.EtherType;

/** Puts a rule into words for somebody who does not have its file. */
public final class RuleWords {
    private RuleWords() {}

    /** Such as {@code laptop, both ways: src-mac 02:00:00:00:00:09 and (ssh or mms)}. */
    public static String of(Rule rule) {
        String from = rule.from().size() > 1
                ? "both ways"
                : rule.from().contains(Side.BUS) ? "from the bus" : "from the device";
        return rule.name() + ", " + from + ": " + of(rule.match(), false);
    }

    private static String of(Match match, boolean nested) {
        return Stream.of(Preset.values())
                .filter(preset -> preset.match().equals(match))
                .map(Preset::toString)
                .findFirst()
                .orElseGet(() -> spelled(match, nested));
    }

    private static String spelled(Match match, boolean nested) {
        return switch (match) {
            case Match.All(List<Match> parts) -> parts.isEmpty() ? "every frame" : joined(parts, " and ", nested);
            case Match.Any(List<Match> parts) -> parts.isEmpty() ? "no frame" : joined(parts, " or ", nested);
            case Match.Not(Match part) -> "not " + of(part, true);
            case Match.Range(Field field, int low, int high) ->
                MatchExplanation.key(field) + " " + MatchExplanation.number(field, low)
                        + (low == high ? "" : "-" + MatchExplanation.number(field, high));
            case Match.Mac mac ->
                MatchExplanation.end(mac.end()) + "-mac " + mac.address()
                        + (mac.mask().equals(Match.Mac.EXACT) ? "" : "/" + mac.mask());
            case Match.Prefix prefix ->
                MatchExplanation.end(prefix.end()) + "-ip " + prefix.network().getHostAddress() + "/" + prefix.length();
            case Match.StreamName name ->
                (name.etherType() == EtherType.GOOSE ? "gocb-ref " : "sv-id ")
                        + name.text()
                        + (name.prefix() ? "*" : "");
            case Match.Bytes bytes ->
                bytes.anchor().name().toLowerCase(Locale.ROOT).replace('_', '-') + "[" + bytes.offset() + "] "
                        + bytes.value() + "/" + bytes.mask();
        };
    }

    private static String joined(List<Match> parts, String word, boolean nested) {
        if (parts.size() == 1) {
            return of(parts.getFirst(), nested);
        }
        String all = parts.stream().map(part -> of(part, true)).collect(Collectors.joining(word));
        return nested ? "(" + all + ")" : all;
    }
}
