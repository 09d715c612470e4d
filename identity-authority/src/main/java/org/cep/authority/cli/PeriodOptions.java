package org.cep.authority.cli;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import org.cep.authority.history.HistoryQuery;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.cli.Durations;
import org.cep.host.cli.Subcommand;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Chooses a stretch of the past. */
final class PeriodOptions {
    @Option(
            names = "--since",
            paramLabel = "TIME",
            description =
                    "The start: a time ago such as 12h or 30d, a day in UTC such as 2026-03-02, or a time with its zone"
                            + " such as 2026-03-02T06:00+01:00 (default: as far back as the history goes).")
    private @Nullable String since;

    @Option(
            names = "--until",
            paramLabel = "TIME",
            description = "The end, likewise. A day counts whole (default: now).")
    private @Nullable String until;

    HistoryQuery narrow(HistoryQuery query, Subcommand command, Instant now) {
        try {
            Instant from = since == null ? query.from() : parse("--since", since, LocalTime.MIN, now);
            Instant to = until == null ? query.until() : parse("--until", until, LocalTime.MAX, now);
            if (from.isAfter(to)) {
                throw new Problem("--since is later than --until");
            }
            return query.between(from, to);
        } catch (Problem e) {
            throw command.misuse(String.valueOf(e.getMessage()));
        }
    }

    private static Instant parse(String option, String given, LocalTime ofDay, Instant now) {
        String text = given.strip();
        if (!text.matches("\\d{4}-.*")) {
            return now.minus(Durations.parse(option, text, "9999d"));
        }
        try {
            return text.contains(":")
                    ? OffsetDateTime.parse(text.replaceFirst(" ", "T")).toInstant()
                    : LocalDate.parse(text).atTime(ofDay).toInstant(ZoneOffset.UTC);
        } catch (DateTimeParseException e) {
            throw new Problem(
                    option + " takes a day such as 2026-03-02, or a time with its zone such as 2026-03-02T06:00Z"
                            + " or 2026-03-02T06:00+01:00, not " + Text.quote(given),
                    e);
        }
    }
}
