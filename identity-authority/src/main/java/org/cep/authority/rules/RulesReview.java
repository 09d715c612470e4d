package org.cep.authority.rules;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.cep.authority.policy.PolicyText;
import org.cep.authority.policy.Review;
import org.cep.authority.registry.Proposal;
import org.cep.authority.registry.WithdrawalImpact;
import org.cep.core.bypass.Action;
import org.cep.core.bypass.Exposure;
import org.cep.core.bypass.Rule;
import org.cep.core.bypass.Rules;
import org.cep.core.control.RulesReport;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.RulesText;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.wire.Problem;
import org.cep.host.config.CentralRules;

/** What other central rules would change at each CEP of a bus, and what they would stop. */
public final class RulesReview {
    /** Sentences that follow a list of CEPs, so that what many have in common is said once. */
    private static final class Findings {
        private final Map<String, Set<String>> ceps = new LinkedHashMap<>();

        void add(CepChange cep, String text) {
            ceps.computeIfAbsent(text, _ -> new LinkedHashSet<>()).add(cep.name());
        }

        Stream<String> lines() {
            return ceps.entrySet().stream()
                    .map(found -> "at " + PolicyText.some(found.getValue()) + ", " + found.getKey());
        }
    }

    private final Directory directory;
    private final List<CepChange> ceps;
    private final Findings warnings = new Findings();
    private final Findings losses = new Findings();
    private final Map<List<Rule>, List<Exposure>> exposures = new HashMap<>();

    private RulesReview(Directory directory, List<CepChange> ceps) {
        this.directory = directory;
        this.ceps = ceps;
    }

    /**
     * Reviews a change against what each CEP has reported.
     *
     * @param reports the last of each CEP that has made one, by its name
     * @param earlier the bus's earlier rules, one of which a CEP that refused the present ones still follows
     */
    public static Review of(Proposal proposal, Map<String, RulesReport> reports, List<RulesText> earlier) {
        RulesText old = proposal.before().rules();
        RulesText next = proposal.after().rules();
        if (old.equals(next)) {
            return new Review(List.of(), List.of(), List.of());
        }
        CentralRules after = CentralRules.parse(next);
        Map<String, RulesText> byVersion = new HashMap<>();
        earlier.forEach(text -> byVersion.put(text.version(), text));
        Map<RulesText, CentralRules> read = new HashMap<>();
        List<CepChange> ceps = new ArrayList<>();
        for (Binding cep : proposal.before().bindings()) {
            Optional<RulesReport> report = Optional.ofNullable(reports.get(cep.name()));
            RulesText followed = report.filter(RulesReport::refusing)
                    .map(said -> byVersion.getOrDefault(said.version(), RulesText.NONE))
                    .orElse(old);
            ceps.add(new CepChange(
                    cep,
                    report,
                    read.computeIfAbsent(followed, RulesReview::readable).forCep(cep.name()),
                    after.forCep(cep.name())));
        }
        return new RulesReview(proposal.before(), ceps)
                .review("central rules " + old.version() + " -> " + next.version());
    }

    static boolean bypasses(Rule rule) {
        return rule.action() != Action.PROTECT && rule.action() != Action.DROP;
    }

    /** Rules that a later release wrote must not stand in the way of their own replacement. */
    private static CentralRules readable(RulesText text) {
        try {
            CentralRules rules = CentralRules.parse(text);
            rules.check(_ -> true);
            return rules;
        } catch (Problem unreadable) {
            return CentralRules.parse(RulesText.NONE);
        }
    }

    private Review review(String heading) {
        Map<List<String>, List<String>> cepsByLines = new LinkedHashMap<>();
        List<Binding> restated = new ArrayList<>();
        for (CepChange cep : ceps) {
            List<String> lines = cep.lines();
            cepsByLines
                    .computeIfAbsent(lines.isEmpty() ? List.of("no change") : lines, _ -> new ArrayList<>())
                    .add(cep.name());
            if (cep.report().isEmpty() && !lines.isEmpty()) {
                warnings.add(cep, "there has been no report yet, so what the CEP's own file overrides is not known");
            }
            cep.refusal().ifPresent(why -> losses.add(cep, "the whole change would be refused: " + why));
            followBypassed(cep);
            followExposure(cep);
            restated.add(cep.restated());
            followAlgorithms(cep, restated.getLast());
        }
        List<String> changes = new ArrayList<>(List.of(heading));
        cepsByLines.forEach((lines, names) -> {
            changes.add(String.join(", ", names) + ":");
            lines.forEach(line -> changes.add("  " + line));
        });
        Directory after = Proposal.of(directory).withBindings(restated).after();
        return new Review(
                changes,
                warnings.lines().toList(),
                Stream.of(
                                losses.lines(),
                                StreamCuts.of(directory, ceps).stream(),
                                WithdrawalImpact.between(directory, after, Algorithms.standard()).stream())
                        .flatMap(Function.identity())
                        .toList());
    }

    /** Whether a changed rule still takes its frames cannot be told, so any change to one that is in use counts. */
    private void followBypassed(CepChange cep) {
        List<Rule> before = cep.rulesBefore();
        List<Rule> after = cep.rulesAfter();
        if (before.equals(after)) {
            return;
        }
        Set<String> used = Set.copyOf(cep.file().used());
        for (Rule rule : before) {
            if (!bypasses(rule) || (cep.report().isPresent() && !used.contains(rule.name()))) {
                continue;
            }
            String use = "the rule " + rule.name()
                    + (cep.report().isPresent() ? " has been passing frames" : " may be passing frames");
            Optional<Rule> heir = after.stream()
                    .filter(other -> bypasses(other) && covers(other, rule))
                    .findFirst();
            if (heir.isEmpty()) {
                losses.add(cep, use + ", and would be removed or changed");
                continue;
            }
            List<Rule> earlier = before.subList(0, before.indexOf(rule));
            after.subList(0, after.indexOf(heir.get())).stream()
                    .filter(other ->
                            !bypasses(other) && earlier.stream().noneMatch(old -> !bypasses(old) && covers(old, other)))
                    .findFirst()
                    .ifPresent(other ->
                            losses.add(cep, use + ", and " + other.name() + " would come first and may take them"));
        }
    }

    private static boolean covers(Rule wider, Rule rule) {
        return wider.match().equals(rule.match()) && wider.from().containsAll(rule.from());
    }

    private void followExposure(CepChange cep) {
        List<Exposure> before = exposures(cep.rulesBefore());
        exposures(cep.rulesAfter()).stream()
                .filter(exposure -> !before.contains(exposure))
                .forEach(exposure -> warnings.add(
                        cep,
                        "the rule " + exposure.rule().name() + " lets plain "
                                + String.join(" and ", exposure.protocols())
                                + " in from the bus, where anyone can forge it; narrow it with 'ethertype' or 'from'"));
    }

    private List<Exposure> exposures(List<Rule> rules) {
        return exposures.computeIfAbsent(rules, list -> Exposure.of(Rules.of(list)));
    }

    private void followAlgorithms(CepChange cep, Binding restated) {
        Optional<FrameAlgorithm> before = sealsWith(cep.cep());
        sealsWith(restated).filter(after -> !before.equals(Optional.of(after))).ifPresent(after -> {
            if (after.signature() != null) {
                losses.add(
                        cep,
                        after.name()
                                + " would sign each frame, which exceeds a trip's budget of 0.6 ms and cannot keep up with sampled values");
            }
            List<String> unread = directory.streams().stream()
                    .filter(stream -> restated.role().ieds().contains(stream.publisher())
                            && stream.algorithm().isEmpty()
                            && stream.stage().earlier(restated.stage()) == Stage.ENFORCE
                            && stream.subscribers().stream()
                                    .anyMatch(ied -> directory.byIed(ied).isEmpty()))
                    .map(StreamPolicy::name)
                    .sorted()
                    .toList();
            if (!unread.isEmpty()
                    && !after.leavesReadable()
                    && before.map(FrameAlgorithm::leavesReadable).orElse(true)) {
                losses.add(
                        cep,
                        after.name() + " would wrap " + PolicyText.some(unread)
                                + ", which a subscriber with no CEP cannot read");
            }
        });
        List<String> accepted = restated.abilities().accepts().frames();
        List<String> givenUp = cep.cep().abilities().accepts().frames().stream()
                .filter(name -> !accepted.contains(name))
                .toList();
        if (!givenUp.isEmpty()) {
            Stream.concat(
                            directory.bindings().stream()
                                    .filter(peer -> peer.cepId() != restated.cepId())
                                    .flatMap(peer -> sealsWith(peer).map(FrameAlgorithm::name).stream()),
                            directory.streams().stream()
                                    .filter(stream -> stream.subscribers().stream()
                                            .anyMatch(restated.role().ieds()::contains))
                                    .map(StreamPolicy::algorithm))
                    .filter(givenUp::contains)
                    .forEach(name -> losses.add(
                            cep,
                            "protection.accept would exclude " + name
                                    + ", which is in use; move the publishers off it first"));
        }
    }

    private Optional<FrameAlgorithm> sealsWith(Binding cep) {
        List<String> allowed = directory.allowed(Algorithms.standard()).frames();
        return cep.abilities().choices().frames().stream()
                .filter(allowed::contains)
                .findFirst()
                .flatMap(Algorithms.standard()::frame);
    }
}
