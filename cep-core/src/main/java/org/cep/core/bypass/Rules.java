package org.cep.core.bypass;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.jspecify.annotations.Nullable;

/** An ordered list of rules, compiled once. It is immutable, so threads share it. */
public final class Rules {
    public static final Rules NONE = of(List.of());

    private final List<Rule> list;
    private final List<Condition> conditions;
    private final ClauseFilter[] fromDevice;
    private final ClauseFilter[] fromBus;
    private final boolean mayMatchStreams;

    private Rules(List<Rule> list) {
        this.list = list;
        conditions = list.stream().map(rule -> MatchCompiler.of(rule.match())).toList();
        List<Clause> clauses = new ArrayList<>();
        for (int rule = 0; rule < list.size(); rule++) {
            clauses.addAll(Clause.expand(rule, conditions.get(rule)));
        }
        mayMatchStreams = conditions.stream().anyMatch(DecisionGraph::mayHoldForStreams);
        fromDevice = compile(clauses, Side.DEVICE);
        fromBus = compile(clauses, Side.BUS);
    }

    public static Rules of(List<Rule> rules) {
        Set<String> names = new HashSet<>();
        for (Rule rule : rules) {
            if (!names.add(rule.name())) {
                throw new Problem("two rules are named " + Text.quote(rule.name()));
            }
        }
        return new Rules(List.copyOf(rules));
    }

    public List<Rule> list() {
        return list;
    }

    /** What each rule of the list matches. */
    List<Condition> conditions() {
        return conditions;
    }

    /** False for the usual lists, whose rules are all for other protocols than GOOSE and SV. */
    boolean mayMatchStreams() {
        return mayMatchStreams;
    }

    ClauseFilter[] clauseFilters(Side side) {
        return side == Side.DEVICE ? fromDevice : fromBus;
    }

    private ClauseFilter[] compile(List<Clause> clauses, Side side) {
        List<Clause> own = clauses.stream()
                .filter(clause -> list.get(clause.rule()).from().contains(side))
                .toList();
        ClauseFilter[] clauseFilters = new ClauseFilter[Math.ceilDiv(own.size(), ClauseFilter.WIDTH)];
        Arrays.setAll(
                clauseFilters,
                n -> new ClauseFilter(
                        own.subList(n * ClauseFilter.WIDTH, Math.min(own.size(), (n + 1) * ClauseFilter.WIDTH))));
        return clauseFilters;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Rules rules && list.equals(rules.list);
    }

    @Override
    public int hashCode() {
        return list.hashCode();
    }

    @Override
    public String toString() {
        return list.toString();
    }
}
