package org.cep.core.bypass;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.jspecify.annotations.Nullable;

/**
 * The frames that rules marked for the kernel hand to nftables: those that have a {@link Shape} and whose first rule is
 * such a one. Packet sockets see them too, so the same set is given twice: as chains, and as rules that leave them alone.
 */
public final class KernelShare {
    public static final int MAX_RULES = 32;
    public static final KernelShare NONE = new KernelShare(List.of());

    /** Frames of other shapes take the ordinary bypass. */
    public static final Match SHAPED = Match.is(Field.SHAPED, 1);

    /** Why the rule at this index cannot go to the kernel. */
    public static final class Refusal extends Problem {
        private final int rule;

        private Refusal(int rule, String reason) {
            super(reason);
            this.rule = rule;
        }

        public int rule() {
            return rule;
        }
    }

    /** Up to the last one for the kernel. */
    private final List<Rule> rules;

    private final Map<String, List<String>> chains = new LinkedHashMap<>();

    private KernelShare(List<Rule> rules) {
        this.rules = rules;
        if (rules.isEmpty()) {
            return;
        }
        List<Condition> conditions =
                rules.stream().map(rule -> MatchCompiler.of(rule.match())).toList();
        BitSet useful = new BitSet();
        for (Side side : Side.values()) {
            chains.put(entry(side), new ArrayList<>());
            for (Shape shape : Shape.values()) {
                translate(side, new ShapeReading(shape, false), conditions, useful);
                translate(side, new ShapeReading(shape, true), conditions, useful);
            }
        }
        kernelRules(rules).filter(rule -> !useful.get(rule)).findFirst().ifPresent(rule -> {
            throw new Refusal(
                    rule,
                    "the kernel takes no envelope, IP fragment, packet with IP options or frame with"
                            + " several tags, and the rule matches nothing else");
        });
    }

    public static KernelShare of(Rules rules) {
        int[] marked = kernelRules(rules.list()).toArray();
        if (marked.length > MAX_RULES) {
            throw new Refusal(marked[MAX_RULES], "at most " + MAX_RULES + " rules can go to the kernel");
        }
        return marked.length == 0 ? NONE : new KernelShare(rules.list().subList(0, marked[marked.length - 1] + 1));
    }

    public boolean isEmpty() {
        return rules.isEmpty();
    }

    /** The chain in which a frame from this side starts. One that is not taken is accepted. */
    public static String entry(Side side) {
        return "sort-" + side.name().toLowerCase(Locale.ROOT);
    }

    /** The chain to which a taken frame from this side goes. The caller defines it. */
    public static String exit(Side side) {
        return "take-" + side.name().toLowerCase(Locale.ROOT);
    }

    /** Lines of nftables by the name of their chain. They hold no text of the operator's. */
    public Map<String, List<String>> chains() {
        return Collections.unmodifiableMap(chains);
    }

    /** Matches the frames from this side that the chains take. */
    public Match takes(Side side) {
        List<Match> taken = new ArrayList<>();
        List<Match> earlier = new ArrayList<>();
        for (Rule rule : rules) {
            if (rule.from().contains(side) && rule.action() == Action.KERNEL) {
                taken.add(Match.all(SHAPED, rule.match(), new Match.Not(new Match.Any(earlier))));
            } else if (rule.from().contains(side)) {
                earlier.add(rule.match());
            }
        }
        return new Match.Any(taken);
    }

    /** What a rule comes to in the pipeline, while the chains are in force or while they are not. */
    public static Stream<Rule> inPipeline(Rule rule, boolean inForce) {
        if (rule.action() != Action.KERNEL) {
            return Stream.of(rule);
        }
        return inForce
                ? Stream.of(
                        new Rule(rule.name(), rule.from(), Action.KERNEL, Match.all(rule.match(), SHAPED)),
                        rule.with(rule.name() + " (not by the kernel)", Action.BYPASS))
                : Stream.of(rule.with(rule.name(), Action.BYPASS));
    }

    private static IntStream kernelRules(List<Rule> rules) {
        return IntStream.range(0, rules.size()).filter(rule -> rules.get(rule).action() == Action.KERNEL);
    }

    /** Works upwards, so that another rule is translated only as far as it stands in the way of one for the kernel. */
    private void translate(Side side, ShapeReading reading, List<Condition> conditions, BitSet useful) {
        List<String> lines = new ArrayList<>();
        Formula below = Formula.NEVER;
        int blamed = 0;
        for (int index = rules.size() - 1; index >= 0; index--) {
            Rule rule = rules.get(index);
            boolean kernel = rule.action() == Action.KERNEL;
            if (!rule.from().contains(side) || (!kernel && lines.isEmpty())) {
                continue;
            }
            try {
                Formula formula = reading.of(conditions.get(index)).touching(kernel ? Formula.ALWAYS : below);
                if (kernel && !formula.lines().isEmpty()) {
                    blamed = index;
                    useful.set(index);
                    below = below.or(formula);
                }
                formula.obstacle().ifPresent(obstacle -> {
                    throw new Problem(
                            kernel
                                    ? obstacle
                                    : "the rule " + Text.quote(rule.name())
                                            + " comes first for some of its frames, and " + obstacle);
                });
                lines.addAll(
                        0,
                        formula.then((kernel ? "counter goto " + exit(side) : "accept") + " comment \"rule "
                                + (index + 1) + "\""));
                if (lines.size() > Formula.MAX_LINES) {
                    throw Formula.tooLong();
                }
            } catch (Problem problem) {
                throw new Refusal(kernel ? index : blamed, String.valueOf(problem.getMessage()));
            }
        }
        if (!lines.isEmpty()) {
            String chain = side.name().toLowerCase(Locale.ROOT) + "-" + reading.name();
            requireNonNull(chains.get(entry(side))).addAll(reading.etherType().then("jump is-" + chain));
            chains.put("is-" + chain, reading.gate().then("goto " + chain));
            chains.put(chain, lines);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof KernelShare share && rules.equals(share.rules);
    }

    @Override
    public int hashCode() {
        return rules.hashCode();
    }
}
