package org.cep.core.bypass;

import java.util.Set;

/**
 * One entry in the operator's list.
 *
 * @param name unique within the list; hits are counted under it
 */
public record Rule(String name, Set<Side> from, Action action, Match match) {
    public static final Set<Side> BOTH_SIDES = Set.of(Side.DEVICE, Side.BUS);

    public Rule {
        from = Set.copyOf(from);
    }

    public Rule with(String newName, Action newAction) {
        return new Rule(newName, from, newAction, match);
    }
}
