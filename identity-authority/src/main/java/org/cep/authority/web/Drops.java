package org.cep.authority.web;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.authority.history.DropCount;
import org.cep.core.envelope.Drop;

/** What the CEPs of one bus dropped in some period, from the history, so that no restart erases it. */
record Drops(Map<String, List<DropCount>> byCep) {
    /** Frames that were refused, and those that only the stage let through. Routine filtering is in neither. */
    record Refusals(long dropped, long spared) {}

    /** The frames of one CEP and reason. */
    record Row(String cep, String reason, boolean routine, long dropped, long spared, String meaning, String advice) {
        static Row of(DropCount count) {
            Optional<Drop> known = Stream.of(Drop.values())
                    .filter(drop -> drop.label().equals(count.reason()))
                    .findFirst();
            return new Row(
                    count.cep(),
                    count.reason(),
                    DropCount.isRoutine(count.reason()),
                    count.dropped(),
                    count.spared(),
                    known.map(Drop::meaning).orElse(""),
                    known.map(Drop::advice).orElse(""));
        }
    }

    static Drops of(List<DropCount> totals) {
        return new Drops(totals.stream().collect(Collectors.groupingBy(DropCount::cep)));
    }

    List<DropCount> at(String cep) {
        return byCep.getOrDefault(cep, List.of());
    }

    Refusals refusals() {
        return sum(byCep.values().stream().flatMap(List::stream));
    }

    Refusals refusalsAt(String cep) {
        return sum(at(cep).stream());
    }

    private static Refusals sum(Stream<DropCount> counts) {
        List<DropCount> refused =
                counts.filter(count -> !DropCount.isRoutine(count.reason())).toList();
        // The counts are the CEPs' own word, and may be of any size.
        return new Refusals(
                (long) refused.stream().mapToDouble(DropCount::dropped).sum(),
                (long) refused.stream().mapToDouble(DropCount::spared).sum());
    }
}
