package org.cep.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The values that something has had, and from when. */
final class History<T> {
    private record Entry<T>(long from, T value) {}

    private final List<Entry<T>> entries = new ArrayList<>();

    History(long from, T first) {
        add(from, first);
    }

    void add(long from, T value) {
        entries.add(new Entry<>(from, value));
    }

    T latest() {
        return entries.getLast().value;
    }

    /** The value at that time, or the first one. */
    T at(long time) {
        return entries.get(indexAt(time)).value;
    }

    /** From when this held without a break up to {@code time}, or {@link Clock#NEVER} if it did not hold then. */
    long since(Predicate<T> holds, long time) {
        long since = Clock.NEVER;
        for (int i = indexAt(time); i >= 0 && holds.test(entries.get(i).value); i--) {
            since = entries.get(i).from;
        }
        return since;
    }

    /** Every value that it had within that span. */
    Stream<T> during(long from, long until) {
        return entries.subList(indexAt(from), indexAt(until) + 1).stream().map(Entry::value);
    }

    private int indexAt(long time) {
        int index = entries.size() - 1;
        while (index > 0 && entries.get(index).from > time) {
            index--;
        }
        return index;
    }
}
