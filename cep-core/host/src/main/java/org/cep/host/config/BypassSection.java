package org.cep.host.config;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.cep.core.bypass.Action;
import org.cep.core.bypass.Match;
import org.cep.core.bypass.Preset;
import org.cep.core.bypass.Rule;
import org.cep.core.bypass.Rules;
import org.cep.core.bypass.Side;
import org.cep.core.wire.Text;
import org.cep.host.yaml.Mapping;
import org.cep.host.yaml.Node;

/** Reads {@code bypass}, the list of rules. */
public final class BypassSection {
    /** For a CEP, its file's and the central ones together. */
    public static final int MAX_RULES = 1000;

    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N} ._-]{0,63}");
    private static final Map<String, Set<Side>> SIDES =
            Map.of("device", Set.of(Side.DEVICE), "bus", Set.of(Side.BUS), "both", Rule.BOTH_SIDES);

    /** A rule under the name that it would like, and the place of that name if the operator gave it. */
    private record Entry(Rule rule, Optional<Node> name) {}

    private BypassSection() {}

    public static Rules read(Node node) {
        List<Node> items = node.items();
        if (items.size() > MAX_RULES) {
            throw items.get(MAX_RULES).problem("there are more rules than the limit of " + MAX_RULES);
        }
        List<Entry> entries = new ArrayList<>();
        for (Node item : items) {
            entries.add(entry(item, "rule-" + (entries.size() + 1)));
        }
        return Rules.of(withUniqueNames(entries));
    }

    private static Entry entry(Node item, String defaultName) {
        if (!item.isMapping()) {
            return new Entry(preset(item).rule(), Optional.empty());
        }
        MatchSection.refuseStrays(item);
        Mapping settings = item.mapping("preset", "name", "from", "action", "match", "kernel");
        Optional<Preset> preset = settings.get("preset").map(BypassSection::preset);
        List<Match> parts = Stream.concat(
                        preset.map(Preset::match).stream(), settings.get("match").map(MatchSection::read).stream())
                .toList();
        if (parts.isEmpty()) {
            throw item.problem("a rule needs 'preset' or 'match'; to take every frame, write 'match: everything'");
        }
        Rule rule = new Rule(
                settings.get("name")
                        .map(BypassSection::name)
                        .or(() -> preset.map(Preset::toString))
                        .orElse(defaultName),
                settings.get("from").map(BypassSection::sides).orElse(Rule.BOTH_SIDES),
                action(settings),
                MatchSection.allOf(parts));
        return new Entry(rule, settings.get("name"));
    }

    private static Preset preset(Node node) {
        return node.oneOf("preset", List.of(Preset.values()), Preset::toString);
    }

    private static Action action(Mapping settings) {
        Action action = settings.get("action")
                .map(node -> node.oneOf(
                        "action",
                        List.of(Action.BYPASS, Action.PROTECT, Action.DROP),
                        choice -> choice.name().toLowerCase(Locale.ROOT)))
                .orElse(Action.BYPASS);
        // Every rule runs in the kernel, so the key changes nothing.
        settings.get("kernel").ifPresent(Node::flag);
        return action;
    }

    private static Set<Side> sides(Node node) {
        Set<Side> sides = EnumSet.noneOf(Side.class);
        node.oneOrMore(2).forEach(side -> sides.addAll(side.oneOf("side", SIDES)));
        return sides;
    }

    private static String name(Node node) {
        String name = Normalizer.normalize(node.text(), Normalizer.Form.NFC);
        if (!NAME.matcher(name).matches()) {
            throw node.problem(Text.quote(node.text())
                    + " is not a rule name: a letter or digit, then up to 63 letters, digits, spaces and . _ -");
        }
        return name;
    }

    /** The operator's names are never changed; a default name that is taken gets a number. */
    private static List<Rule> withUniqueNames(List<Entry> entries) {
        Map<String, Integer> lines = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        entries.stream().flatMap(entry -> entry.name().stream()).forEach(name -> {
            Integer first = lines.putIfAbsent(name(name), name.line());
            if (first != null) {
                throw name.problem("the rule on line " + first + " is already named " + Text.quote(name.text()));
            }
        });
        List<Rule> rules = new ArrayList<>();
        for (Entry entry : entries) {
            Rule rule = entry.rule();
            String name = rule.name();
            for (int n = 2; entry.name().isEmpty() && lines.putIfAbsent(name, 0) != null; n++) {
                name = rule.name() + "-" + n;
            }
            rules.add(new Rule(name, rule.from(), rule.action(), rule.match()));
        }
        return rules;
    }
}
