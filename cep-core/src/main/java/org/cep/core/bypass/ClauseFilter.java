package org.cep.core.bypass;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Tests up to 64 clauses at once, one bit each. For a probe that several of them share, one binary search gives the
 * clauses that its value leaves standing. Only those have their other terms tested, in order.
 */
final class ClauseFilter {
    static final int WIDTH = Long.SIZE;

    /** Below this many clauses, testing each costs less than a search. */
    private static final int MIN_SHARED = 3;

    private final Index[] indexes;
    private final Condition[] unindexed;
    private final int[] rules;

    ClauseFilter(List<Clause> clauses) {
        Map<FieldReader, Map<Integer, Values>> asked = new LinkedHashMap<>();
        for (int clause = 0; clause < clauses.size(); clause++) {
            for (Condition term : clauses.get(clause).terms()) {
                if (term instanceof Condition.Test(FieldReader probe, Values values)) {
                    asked.computeIfAbsent(probe, _ -> new HashMap<>()).put(clause, values);
                }
            }
        }
        asked.values().removeIf(askers -> askers.size() < MIN_SHARED);
        indexes = asked.entrySet().stream()
                .sorted(Comparator.comparingInt(entry -> -entry.getValue().size()))
                .map(entry -> new Index(entry.getKey(), entry.getValue()))
                .toArray(Index[]::new);
        unindexed = clauses.stream()
                .map(clause -> Condition.and(clause.terms().stream()
                        .filter(term -> !(term instanceof Condition.Test test && asked.containsKey(test.probe())))
                        .toList()))
                .toArray(Condition[]::new);
        rules = clauses.stream().mapToInt(Clause::rule).toArray();
    }

    int first(Headers headers) {
        long standing = -1L >>> (WIDTH - rules.length);
        for (Index index : indexes) {
            if ((standing & index.askers) != 0) {
                standing &= index.survivors[Values.rank(index.edges, headers.read(index.probe))];
            }
        }
        for (; standing != 0; standing &= standing - 1) {
            int clause = Long.numberOfTrailingZeros(standing);
            if (unindexed[clause].holds(headers)) {
                return rules[clause];
            }
        }
        return Classifier.NO_RULE;
    }

    private static final class Index {
        private final FieldReader probe;
        private final long askers;
        private final long[] edges;

        // By the number of edges at or below the probe's value.
        private final long[] survivors;

        Index(FieldReader probe, Map<Integer, Values> wanted) {
            this.probe = probe;
            askers = wanted.keySet().stream().mapToLong(clause -> 1L << clause).sum();
            edges = Values.edges(wanted.values());
            survivors = new long[edges.length + 1];
            Arrays.fill(survivors, ~askers);
            wanted.forEach((clause, values) -> {
                for (int edge = 0; edge < edges.length; edge++) {
                    survivors[edge + 1] |= values.contains(edges[edge]) ? 1L << clause : 0;
                }
            });
        }
    }
}
