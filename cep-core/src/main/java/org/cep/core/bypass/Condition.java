package org.cep.core.bypass;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A {@link Match} reduced to one kind of test, joined by "and" and "or". */
sealed interface Condition {
    boolean holds(Headers headers);

    Condition negate();

    static Condition and(List<Condition> parts) {
        return Junction.of(true, parts);
    }

    static Condition or(List<Condition> parts) {
        return Junction.of(false, parts);
    }

    record Test(FieldReader probe, Values values) implements Condition {
        @Override
        public boolean holds(Headers headers) {
            return values.contains(headers.read(probe));
        }

        @Override
        public Condition negate() {
            return new Test(probe, values.complement());
        }
    }

    /** Holds if all of its parts do or, with {@code all} false, if one does. */
    record Junction(boolean all, List<Condition> parts) implements Condition {
        /** Flattens junctions of the same kind and merges the tests of each probe into one. */
        private static Condition of(boolean all, List<Condition> parts) {
            Map<FieldReader, Values> tests = new LinkedHashMap<>();
            List<Condition> nested = new ArrayList<>();
            for (Condition part : parts) {
                for (Condition term : part instanceof Junction same && same.all == all ? same.parts : List.of(part)) {
                    if (term instanceof Test(FieldReader probe, Values values)) {
                        tests.merge(probe, values, all ? Values::intersection : Values::union);
                    } else {
                        nested.add(term);
                    }
                }
            }
            List<Condition> terms = new ArrayList<>();
            tests.forEach((probe, values) -> terms.add(new Test(probe, values)));
            terms.addAll(nested);
            return terms.size() == 1 ? terms.getFirst() : new Junction(all, List.copyOf(terms));
        }

        @Override
        public boolean holds(Headers headers) {
            // By index, as an iterator could be allocated.
            for (int i = 0; i < parts.size(); i++) {
                if (parts.get(i).holds(headers) != all) {
                    return !all;
                }
            }
            return all;
        }

        @Override
        public Condition negate() {
            return new Junction(!all, parts.stream().map(Condition::negate).toList());
        }
    }
}
