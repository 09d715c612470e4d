package org.cep.authority.web;

import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.authority.station.HealthLevel;
import org.cep.host.http.Request;

/**
 * What the viewer has narrowed the page to.
 *
 * @param terms in lower case; a row must have every one
 */
record Filter(List<String> terms, boolean troubleOnly) {
    private static final int MAX_TERMS = 8;

    /** SCL files write addresses with dashes, and the page with colons. */
    private static final Pattern DASHED_ADDRESS = Pattern.compile("[0-9a-f]{2}(-[0-9a-f]{2})+-?[0-9a-f]?");

    static Filter of(Request request) {
        return of(request.parameter("q"), !request.parameter("trouble").isEmpty());
    }

    static Filter of(String text, boolean troubleOnly) {
        return new Filter(
                Stream.of(text.toLowerCase(Locale.ROOT).split("\\s+"))
                        .filter(term -> !term.isEmpty())
                        .limit(MAX_TERMS)
                        .toList(),
                troubleOnly);
    }

    /** What is unknown may be trouble. */
    boolean keeps(HealthLevel grade) {
        return !troubleOnly || grade.isTrouble() || grade == HealthLevel.UNKNOWN;
    }

    boolean finds(Supplier<Stream<?>> words) {
        if (terms.isEmpty()) {
            return true;
        }
        String text = words.get()
                .map(Object::toString)
                .collect(Collectors.joining("\n"))
                .toLowerCase(Locale.ROOT);
        return terms.stream()
                .allMatch(term -> text.contains(term)
                        || (DASHED_ADDRESS.matcher(term).matches() && text.contains(term.replace('-', ':'))));
    }
}
