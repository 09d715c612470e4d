package org.cep.authority.server;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.cep.core.control.Journal;

/** The journals that wait to go into the history, since a session keeps only its latest report. For the control thread. */
public final class Handovers {
    /** Beyond this many alarms and samples the oldest are left out, which the history notices by their numbers. */
    private static final int MAX_ITEMS = 50_000;

    /** A journal with something in it, and when it came. */
    public record Handover(long cepId, Journal journal, long arrivedNanos) {
        private int size() {
            return journal.ended().size() + journal.samples().size();
        }
    }

    private final Deque<Handover> waiting = new ArrayDeque<>();
    private int items;

    Handovers() {}

    void add(Handover handover) {
        waiting.add(handover);
        items += handover.size();
        while (items > MAX_ITEMS) {
            items -= waiting.remove().size();
        }
    }

    List<Handover> take() {
        List<Handover> all = List.copyOf(waiting);
        waiting.clear();
        items = 0;
        return all;
    }
}
