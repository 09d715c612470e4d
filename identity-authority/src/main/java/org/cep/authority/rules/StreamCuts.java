package org.cep.authority.rules;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.cep.authority.policy.PolicyText;
import org.cep.core.bypass.Action;
import org.cep.core.bypass.Classifier;
import org.cep.core.bypass.Field;
import org.cep.core.bypass.Match;
import org.cep.core.bypass.Rule;
import org.cep.core.bypass.Rules;
import org.cep.core.bypass.Side;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Stage;
import org.cep.core.frame.Frame;

/**
 * Finds the streams that new central rules would stop, by trying a frame of each on the rules at both ends. The
 * directory has no VLANs, so each that a rule names is tried.
 */
final class StreamCuts {
    private static final int MAX_VLANS = 16;

    private record RuleSets(Rules before, Rules after) {}

    /** The rule that takes a frame, before and after. */
    private record Fate(Optional<Rule> before, Optional<Rule> after) {}

    private final Map<Long, RuleSets> byCep = new HashMap<>();
    private final Set<Integer> vlans = new TreeSet<>(Set.of(KnownStream.UNTAGGED, 0));
    private final Classifier classifier = new Classifier();
    private final Map<String, Set<String>> streamsByCause = new LinkedHashMap<>();
    private final Map<String, Set<String>> cepsByCause = new HashMap<>();

    private StreamCuts(List<CepChange> ceps) {
        Map<List<List<Rule>>, RuleSets> compiled = new HashMap<>();
        for (CepChange cep : ceps) {
            byCep.put(
                    cep.cep().cepId(),
                    compiled.computeIfAbsent(
                            List.of(cep.rulesBefore(), cep.rulesAfter()),
                            lists -> new RuleSets(Rules.of(lists.getFirst()), Rules.of(lists.getLast()))));
        }
        compiled.keySet().stream().flatMap(List::stream).flatMap(List::stream).forEach(rule -> noteVlans(rule.match()));
    }

    static List<String> of(Directory directory, List<CepChange> ceps) {
        StreamCuts cuts = new StreamCuts(ceps);
        for (KnownStream stream : KnownStream.of(directory)) {
            stream.sources()
                    .forEach(source -> cuts.vlans.forEach(vlan -> cuts.follow(stream, stream.frame(source, vlan))));
        }
        return cuts.streamsByCause.entrySet().stream()
                .map(cut -> cut.getKey() + PolicyText.some(requireNonNull(cuts.cepsByCause.get(cut.getKey())))
                        + ", which would stop " + PolicyText.some(cut.getValue()))
                .toList();
    }

    private void follow(KnownStream stream, Frame frame) {
        Fate sent = fate(requireNonNull(byCep.get(stream.publisher().cepId())), Side.DEVICE, frame);
        if (is(sent.before, Action.DROP)) {
            return;
        }
        if (is(sent.after, Action.DROP)) {
            cut("the rule " + sent.after.orElseThrow().name() + " would drop frames at ", stream.publisher(), stream);
            return;
        }
        IdentityHashMap<RuleSets, Fate> fates = new IdentityHashMap<>();
        for (Binding receiver : stream.receivers()) {
            Fate got = fates.computeIfAbsent(byCep.get(receiver.cepId()), rules -> fate(rules, Side.BUS, frame));
            boolean enforces = receiver.stage().earlier(stream.ceiling()) == Stage.ENFORCE;
            if (receiver.cepId() != stream.publisher().cepId()
                    && arrives(sent.before, got.before, enforces)
                    && !arrives(sent.after, got.after, enforces)) {
                cut(
                        is(got.after, Action.DROP)
                                ? "the rule " + got.after.orElseThrow().name() + " would drop frames at "
                                : "the rule " + sent.after.orElseThrow().name()
                                        + " sends frames plain that no central rule lets in at ",
                        receiver,
                        stream);
            }
        }
    }

    private static boolean arrives(Optional<Rule> sent, Optional<Rule> got, boolean enforces) {
        return !is(got, Action.DROP) && !(enforces && bypasses(sent) && !bypasses(got));
    }

    private static boolean bypasses(Optional<Rule> rule) {
        return rule.filter(RulesReview::bypasses).isPresent();
    }

    private static boolean is(Optional<Rule> rule, Action action) {
        return rule.filter(found -> found.action() == action).isPresent();
    }

    private Fate fate(RuleSets rules, Side side, Frame frame) {
        return new Fate(first(rules.before, side, frame), first(rules.after, side, frame));
    }

    private Optional<Rule> first(Rules rules, Side side, Frame frame) {
        int index = classifier.first(rules, side, frame);
        return index == Classifier.NO_RULE
                ? Optional.empty()
                : Optional.of(rules.list().get(index));
    }

    private void cut(String cause, Binding at, KnownStream stream) {
        streamsByCause.computeIfAbsent(cause, _ -> new LinkedHashSet<>()).add(stream.name());
        cepsByCause.computeIfAbsent(cause, _ -> new TreeSet<>()).add(at.name());
    }

    private void noteVlans(Match match) {
        switch (match) {
            case Match.All all -> all.parts().forEach(this::noteVlans);
            case Match.Any any -> any.parts().forEach(this::noteVlans);
            case Match.Not not -> noteVlans(not.part());
            case Match.Range range
            when range.field() == Field.VLAN_ID && vlans.size() < MAX_VLANS -> vlans.add(range.low());
            default -> {}
        }
    }
}
