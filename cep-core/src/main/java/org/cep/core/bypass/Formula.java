package org.cep.core.bypass;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.core.wire.Problem;

/** Alternatives, each of which asks that some nftables expressions have one of a set of values. Each is one line there. */
record Formula(List<Map<Expression, Values>> lines) {
    static final int MAX_LINES = 4096;
    static final Formula NEVER = new Formula(List.of());
    static final Formula ALWAYS = new Formula(List.of(Map.of()));

    /**
     * A number from 0 to {@code max} that nftables reads from a frame.
     *
     * @param obstacle why it cannot after all, or empty
     */
    record Expression(String text, long max, String obstacle) {}

    static Formula of(boolean holds) {
        return holds ? ALWAYS : NEVER;
    }

    /** The expression can be read, and has one of these values. */
    static Formula of(Expression expression, Values values) {
        Values possible = values.intersection(Values.between(0, expression.max()));
        return possible.isEmpty() ? NEVER : new Formula(List.of(Map.of(expression, possible)));
    }

    Formula or(Formula other) {
        if (lines.contains(Map.of()) || other.lines.contains(Map.of())) {
            return ALWAYS;
        }
        return bounded(Stream.concat(lines.stream(), other.lines.stream()));
    }

    Formula and(Formula other) {
        return bounded(lines.stream()
                .flatMap(mine -> other.lines.stream().flatMap(theirs -> both(mine, theirs).stream())));
    }

    /** Without the lines that no frame can satisfy together with the other formula. */
    Formula touching(Formula other) {
        return new Formula(lines.stream()
                .filter(mine -> other.lines.stream()
                        .anyMatch(theirs -> both(mine, theirs).isPresent()))
                .toList());
    }

    Optional<String> obstacle() {
        return lines.stream()
                .flatMap(line -> line.keySet().stream())
                .map(Expression::obstacle)
                .filter(obstacle -> !obstacle.isEmpty())
                .findFirst();
    }

    /** In the syntax of nftables, each line followed by these statements. */
    List<String> then(String statements) {
        return lines.stream()
                .map(line -> line.entrySet().stream()
                                .map(test -> test.getKey().text() + " " + text(test.getValue()) + " ")
                                .collect(Collectors.joining())
                        + statements)
                .toList();
    }

    private static String text(Values values) {
        List<String> runs = values.runs().stream()
                .map(run -> run[0] == run[1] ? "0x%x".formatted(run[0]) : "0x%x-0x%x".formatted(run[0], run[1]))
                .toList();
        return "== " + (runs.size() == 1 ? runs.getFirst() : "{ " + String.join(", ", runs) + " }");
    }

    private static Optional<Map<Expression, Values>> both(Map<Expression, Values> one, Map<Expression, Values> other) {
        Map<Expression, Values> line = new LinkedHashMap<>(one);
        other.forEach((expression, values) -> line.merge(expression, values, Values::intersection));
        return line.values().stream().anyMatch(Values::isEmpty) ? Optional.empty() : Optional.of(line);
    }

    private static Formula bounded(Stream<Map<Expression, Values>> lines) {
        List<Map<Expression, Values>> kept = lines.limit(MAX_LINES + 1).toList();
        if (kept.size() > MAX_LINES) {
            throw tooLong();
        }
        return new Formula(kept);
    }

    static Problem tooLong() {
        return new Problem("with the rules before it, it takes more than " + MAX_LINES
                + " nftables rules; move it up or simplify it");
    }
}
