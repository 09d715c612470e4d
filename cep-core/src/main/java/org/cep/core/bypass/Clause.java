package org.cep.core.bypass;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * One way to match a rule: every term must hold. Alternatives are spread over clauses of their own, where a
 * {@link ClauseFilter} can index them; those that would multiply too far stay whole, as one term.
 */
record Clause(int rule, List<Condition> terms) {
    private static final int MAX_PRODUCT = 16;
    private static final int MAX_TERMS = 16_384;

    static List<Clause> expand(int rule, Condition condition) {
        return alternatives(condition).stream()
                .map(alternative -> new Clause(rule, terms(alternative)))
                .toList();
    }

    private static List<Condition> terms(Condition condition) {
        return condition instanceof Condition.Junction junction && junction.all()
                ? junction.parts()
                : List.of(condition);
    }

    private static List<Condition> alternatives(Condition condition) {
        if (!(condition instanceof Condition.Junction(boolean all, List<Condition> parts))) {
            return List.of(condition);
        }
        return all
                ? product(parts)
                : parts.stream().flatMap(part -> alternatives(part).stream()).toList();
    }

    private static List<Condition> product(List<Condition> parts) {
        record Factor(Condition whole, List<Condition> alternatives) {}
        // The longest list gains most from an index, so it is spread first.
        List<Factor> factors = parts.stream()
                .map(part -> new Factor(part, alternatives(part)))
                .sorted(Comparator.comparingInt(factor -> -factor.alternatives().size()))
                .toList();
        List<List<Condition>> spread = new ArrayList<>();
        List<Condition> shared = new ArrayList<>();
        long count = 1;
        for (Factor factor : factors) {
            int size = factor.alternatives().size();
            boolean few = count == 1 || count * size <= MAX_PRODUCT;
            if (size != 1 && few && count * size * parts.size() <= MAX_TERMS) {
                spread.add(factor.alternatives());
                count *= size;
            } else {
                shared.add(factor.whole());
            }
        }
        List<Condition> product = List.of(Condition.and(shared));
        for (List<Condition> choices : spread) {
            product = product.stream()
                    .flatMap(sofar -> choices.stream().map(choice -> Condition.and(List.of(sofar, choice))))
                    .toList();
        }
        return product;
    }
}
