package org.cep.authority.rules;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.cep.core.bypass.Rule;
import org.cep.core.control.RulesReport;
import org.cep.core.crypto.Algorithms;
import org.cep.core.directory.Abilities;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Suite;
import org.cep.core.plan.Protection;
import org.cep.core.wire.Problem;
import org.cep.host.config.BypassSection;
import org.cep.host.config.CentralSettings;
import org.cep.host.config.ProtectionChoices;

/**
 * One CEP under the present central rules and under the proposed ones.
 *
 * @param report its last, which tells of its file; one that has made none is taken to have a plain file
 */
record CepChange(Binding cep, Optional<RulesReport> report, CentralSettings before, CentralSettings after) {
    private static final Algorithms TABLE = Algorithms.standard();

    String name() {
        return cep.name();
    }

    RulesReport file() {
        return report.orElse(RulesReport.PLAIN);
    }

    List<Rule> rulesBefore() {
        return file().takesBypass() ? before.rules() : List.of();
    }

    /** A CEP that refuses the change keeps what it has. */
    List<Rule> rulesAfter() {
        return file().takesBypass() && refusal().isEmpty() ? after.rules() : rulesBefore();
    }

    /** Why the CEP could not follow the proposed rules. */
    Optional<String> refusal() {
        int rules = file().fileRules() + after.rules().size();
        if (file().takesBypass() && rules > BypassSection.MAX_RULES) {
            return Optional.of(
                    "with its file's it would have " + rules + " rules, and the limit is " + BypassSection.MAX_RULES);
        }
        try {
            var _ = central(after);
            return Optional.empty();
        } catch (Problem unfit) {
            return Optional.ofNullable(unfit.getMessage());
        }
    }

    /** Its binding as it would state it afterwards. */
    Binding restated() {
        Abilities now = cep.abilities();
        if (refusal().isPresent() || before.protection().equals(after.protection())) {
            return cep;
        }
        Protection next = central(after);
        return cep.withAbilities(new Abilities(
                Suite.of(kind -> (setsItself(kind.toString()) ? now.choices() : next.choices()).get(kind)),
                setsItself("accept") ? now.accepts() : Protection.accepted(next.accept(), Suite.of(table())),
                now.rollCall()));
    }

    /** A line for each rule and key: + added, - removed, ~ changed, = left as the CEP's file has it. */
    List<String> lines() {
        List<String> lines = new ArrayList<>();
        if (file().takesBypass()) {
            ruleLines(lines);
        } else if (!before.rules().equals(after.rules())) {
            lines.add("= bypass: its file has 'central-bypass: false'");
        }
        Map<String, String> old = words(before);
        words(after).forEach((key, value) -> {
            if (!value.equals(old.get(key))) {
                lines.add(
                        setsItself(key)
                                ? "= protection." + key + ": its file sets this"
                                : "~ protection." + key + ": " + old.get(key) + " -> " + value);
            }
        });
        return lines;
    }

    private void ruleLines(List<String> lines) {
        Map<String, Rule> gone = new LinkedHashMap<>();
        before.rules().forEach(rule -> gone.put(rule.name(), rule));
        for (Rule rule : after.rules()) {
            Rule old = gone.remove(rule.name());
            String text = after.written().get(rule.name());
            if (old == null) {
                lines.add("+ rule " + rule.name() + ": " + text);
            } else if (!old.equals(rule)) {
                lines.add("~ rule " + rule.name() + ": " + before.written().get(rule.name()) + " -> " + text);
            }
        }
        gone.keySet()
                .forEach(name ->
                        lines.add("- rule " + name + ": " + before.written().get(name)));
        if (!kept(before, after).equals(kept(after, before))) {
            lines.add("~ the order of the rules");
        }
    }

    private static List<String> kept(CentralSettings these, CentralSettings others) {
        return these.rules().stream()
                .map(Rule::name)
                .filter(others.written()::containsKey)
                .toList();
    }

    private static Map<String, String> words(CentralSettings settings) {
        return ProtectionChoices.of(settings.protection().withDefaults(TABLE, Optional.empty()))
                .words();
    }

    private boolean setsItself(String key) {
        return file().fileKeys().contains(key);
    }

    private Protection central(CentralSettings settings) {
        return settings.protection().without(file().fileKeys()).runBy(table()).withDefaults(table(), Optional.empty());
    }

    private Algorithms table() {
        return TABLE.withFrames(TABLE.frames().stream()
                .filter(row -> !file().unfit().contains(row.name()))
                .toList());
    }
}
