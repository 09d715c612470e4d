package org.cep.authority.history;

import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The history as CSV (RFC 4180), with a line of headings. */
public final class HistoryCsv {
    /** A spreadsheet would take a cell that starts so for a formula, and a stream's name is whatever a frame says. */
    private static final Pattern FORMULA = Pattern.compile("\\s*[=+\\-@]");

    private HistoryCsv() {}

    /** {@code now} gives the length of those that stand. */
    public static String alarms(List<AlarmRecord> alarms, Instant now) {
        return write(
                List.of(
                        "id",
                        "bus",
                        "cep",
                        "kind",
                        "subject",
                        "severity",
                        "raised",
                        "cleared",
                        "seconds",
                        "cause",
                        "detail",
                        "acknowledged",
                        "acknowledged_by",
                        "note",
                        "sources",
                        "frames",
                        "delivered",
                        "first_frame",
                        "last_frame"),
                alarms.stream()
                        .map(alarm -> List.of(
                                alarm.id(),
                                alarm.bus(),
                                alarm.cep(),
                                alarm.kind(),
                                alarm.subject(),
                                alarm.severity(),
                                Times.format(alarm.raised()),
                                cell(alarm.cleared(), Times::format),
                                Math.max(0, alarm.duration(now).toSeconds()),
                                alarm.cause() == 0 ? "" : alarm.cause(),
                                alarm.detail(),
                                cell(alarm.acknowledged(), word -> Times.format(word.time())),
                                cell(alarm.acknowledged(), Acknowledgement::by),
                                cell(alarm.acknowledged(), Acknowledgement::note),
                                cell(alarm.attack(), attack -> String.join(" ", attack.sources())),
                                cell(alarm.attack(), AttackRecord::frames),
                                cell(alarm.attack(), AttackRecord::delivered),
                                cell(alarm.attack(), attack -> Times.format(attack.first())),
                                cell(alarm.attack(), attack -> Times.format(attack.last())))));
    }

    public static String counts(List<DropCount> counts) {
        return write(
                List.of("hour", "bus", "cep", "reason", "routine", "dropped", "would_drop"),
                counts.stream()
                        .map(count -> List.of(
                                Times.format(count.hour()),
                                count.bus(),
                                count.cep(),
                                count.reason(),
                                DropCount.isRoutine(count.reason()),
                                count.dropped(),
                                count.spared())));
    }

    private static <T> Object cell(Optional<T> value, Function<T, Object> part) {
        return value.map(part).orElse("");
    }

    private static String write(List<?> headings, Stream<List<?>> rows) {
        List<List<String>> cells = Stream.concat(Stream.of(headings), rows)
                .map(row -> row.stream()
                        .map(Object::toString)
                        .map(text -> FORMULA.matcher(text).lookingAt() ? "'" + text : text)
                        .toList())
                .toList();
        try {
            return new CsvMapper()
                    .writer(CsvSchema.emptySchema().withLineSeparator("\r\n"))
                    .writeValueAsString(cells);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
