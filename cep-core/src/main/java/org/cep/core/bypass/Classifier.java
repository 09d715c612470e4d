package org.cep.core.bypass;

import org.cep.core.frame.Frame;

/** Finds the rule that takes a frame. Each thread needs its own; it allocates nothing and accepts any bytes. */
public final class Classifier {
    public static final int NO_RULE = -1;

    private final Headers headers = new Headers();

    /** The index in {@link Rules#list()} of the first rule that matches, or {@link #NO_RULE}. */
    public int first(Rules rules, Side side, Frame frame) {
        if (frame.isStream() && !rules.mayMatchStreams()) {
            return NO_RULE;
        }
        headers.wrap(frame);
        for (ClauseFilter clauseFilter : rules.clauseFilters(side)) {
            int rule = clauseFilter.first(headers);
            if (rule != NO_RULE) {
                return rule;
            }
        }
        return NO_RULE;
    }
}
