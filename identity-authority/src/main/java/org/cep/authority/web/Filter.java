package org.cep.authority.web;

import java.util.Locale;
import java.util.stream.Stream;
import org.cep.authority.station.HealthLevel;
import org.cep.host.http.Request;

/** What the viewer has narrowed the page to. */
record Filter(String text, boolean troubleOnly) {
    static Filter of(Request request) {
        return new Filter(
                request.parameter("q").strip().toLowerCase(Locale.ROOT),
                !request.parameter("trouble").isEmpty());
    }

    boolean keeps(HealthLevel grade) {
        return grade.isTrouble() || !troubleOnly;
    }

    boolean keeps(HealthLevel grade, Stream<?> words) {
        return keeps(grade) && finds(words);
    }

    boolean finds(Stream<?> words) {
        return text.isEmpty()
                || words.anyMatch(
                        word -> word.toString().toLowerCase(Locale.ROOT).contains(text));
    }
}
