package org.cep.core.datapath;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.cep.core.bypass.Action;
import org.cep.core.bypass.Classifier;
import org.cep.core.bypass.Rule;
import org.cep.core.bypass.Rules;
import org.cep.core.bypass.Side;
import org.cep.core.frame.Frame;

/** The rules in force, with a hit counter each. A rule that keeps its name through a reload keeps its count. */
public final class CountedRules {
    static final CountedRules NONE = new CountedRules(Rules.NONE, Map.of());

    private final Rules rules;
    private final Map<String, AtomicLong> byName = new LinkedHashMap<>();
    private final AtomicLong[] hits;
    private final Action[] actions;

    private CountedRules(Rules rules, Map<String, AtomicLong> earlier) {
        this.rules = rules;
        rules.list().forEach(rule -> byName.put(rule.name(), earlier.getOrDefault(rule.name(), new AtomicLong())));
        hits = rules.list().stream().map(rule -> byName.get(rule.name())).toArray(AtomicLong[]::new);
        actions = rules.list().stream().map(Rule::action).toArray(Action[]::new);
    }

    public List<Rule> list() {
        return rules.list();
    }

    /** Each rule's name and hits, in order. */
    public Map<String, Long> hits() {
        Map<String, Long> counts = new LinkedHashMap<>();
        byName.forEach((name, count) -> counts.put(name, count.get()));
        return counts;
    }

    /** Adds hits in the kernel path, unless the rule is gone. Any thread may call. */
    public void addFromKernel(String rule, long frames) {
        AtomicLong count = byName.get(rule);
        if (count != null) {
            count.addAndGet(frames);
        }
    }

    CountedRules replacedBy(Rules newRules) {
        return new CountedRules(newRules, byName);
    }

    /** Whether a rule keeps the frame from being protected. That is not counted as a hit. */
    boolean takes(Classifier classifier, Side side, Frame frame) {
        int index = classifier.first(rules, side, frame);
        return index >= 0 && actions[index] != Action.PROTECT;
    }

    /** The action of the first rule that matches, or {@code PROTECT}. */
    Action decide(Classifier classifier, Side side, Frame frame) {
        int index = classifier.first(rules, side, frame);
        if (index < 0) {
            return Action.PROTECT;
        }
        hits[index].incrementAndGet();
        return actions[index];
    }
}
