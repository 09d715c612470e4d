package org.cep.host.config;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cep.core.bypass.Rule;
import org.cep.host.yaml.Node;

/**
 * What the central rules say for one CEP.
 *
 * @param origins for each key of {@code protection} that is set, the part that sets it, such as {@code central: bus}
 * @param rules each with its origin in its name, in a form that no name in a file can have
 * @param written each rule as the operator wrote it, by its name
 */
public record CentralSettings(
        ProtectionChoices protection, Map<String, String> origins, List<Rule> rules, Map<String, String> written) {
    private static final String CENTRAL = "central: ";

    static CentralSettings of(String part, ProtectionChoices protection, Node bypass) {
        String origin = CENTRAL + part;
        List<Rule> rules = BypassSection.read(bypass).list().stream()
                .map(rule -> rule.with(rule.name() + " (" + origin + ")", rule.action()))
                .toList();
        return new CentralSettings(
                protection,
                protection.words().keySet().stream().collect(Collectors.toMap(key -> key, _ -> origin)),
                rules,
                IntStream.range(0, rules.size())
                        .boxed()
                        .collect(Collectors.toMap(
                                at -> rules.get(at).name(),
                                at -> bypass.items().get(at).inline())));
    }

    /** Such as {@code central: group bay-1}, if a rule of this name is a central one. */
    public static Optional<String> originOf(String rule) {
        int at = rule.indexOf(" (" + CENTRAL);
        return at < 0 ? Optional.empty() : Optional.of(rule.substring(at + 2, rule.indexOf(')', at)));
    }

    /** These settings, and the other's wherever these are silent. */
    CentralSettings before(CentralSettings wider) {

        return new CentralSettings(
                protection.before(wider.protection),
                joined(origins, wider.origins),
                Stream.concat(rules.stream(), wider.rules.stream()).toList(),
                joined(written, wider.written));
    }

    private static Map<String, String> joined(Map<String, String> first, Map<String, String> second) {
        Map<String, String> both = new HashMap<>(second);
        both.putAll(first);
        return both;
    }
}
