package org.cep.authority.web;

import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.Optional;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.http.Request;

/** The numbers and dates of a request. They come from a link, which may have been cut short or edited. */
record Parameters(Request request) {
    /** With four digits for the year, so that no arithmetic on it overflows. */
    private static final DateTimeFormatter DAY = new DateTimeFormatterBuilder()
            .appendValue(ChronoField.YEAR, 4)
            .appendPattern("-MM-dd")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    String text(String name) {
        return request.parameter(name).strip();
    }

    Optional<Long> number(String name) {
        String text = text(name);
        if (!text.matches("\\d{0,15}")) {
            throw new Problem(name + "=" + Text.quote(text) + " in the address is not a number");
        }
        return text.isEmpty() ? Optional.empty() : Optional.of(Long.parseLong(text));
    }

    Optional<LocalDate> day(String name) {
        String text = text(name);
        try {
            return text.isEmpty() ? Optional.empty() : Optional.of(LocalDate.parse(text, DAY));
        } catch (DateTimeParseException e) {
            throw new Problem(name + "=" + Text.quote(text) + " in the address is not a date such as 2026-03-02", e);
        }
    }
}
