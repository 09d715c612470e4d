package org.cep.bench.demo;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.core.envelope.Drop;

/** Puts a CEP's drop counters into words. */
final class Reasons {
    private Reasons() {}

    static List<String> lines(Map<String, Long> counts) {
        return counts.entrySet().stream()
                .map(count -> String.format(
                        Locale.ROOT, "%,d %s%s", count.getValue(), count.getKey(), meaning(count.getKey())))
                .toList();
    }

    private static String meaning(String label) {
        return Stream.of(Drop.values())
                .filter(drop -> drop.label().equals(label))
                .map(drop -> ": " + drop.meaning())
                .collect(Collectors.joining());
    }
}
