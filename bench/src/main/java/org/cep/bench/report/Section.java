package org.cep.bench.report;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.cep.host.cli.Table;
import org.jspecify.annotations.Nullable;

/**
 * A table, with what a reader must know about it and its plots.
 *
 * @param headings by key, in the order of the columns
 */
public record Section(
        String title,
        List<String> notes,
        Map<String, String> headings,
        @JsonSetter(contentNulls = Nulls.SET) List<Map<String, @Nullable Object>> rows,
        List<Plot> plots) {
    public Section {
        rows = List.copyOf(rows);
    }

    public static Section of(String title, List<Row> rows, String... notes) {
        Map<String, String> headings = new LinkedHashMap<>();
        rows.forEach(row -> headings.putAll(row.headings));
        return new Section(
                title,
                List.of(notes),
                headings,
                rows.stream().map(row -> row.cells).toList(),
                List.of());
    }

    public Section with(List<Plot> drawn) {
        return new Section(title, notes, headings, rows, drawn);
    }

    /** For a terminal. */
    public String text() {
        Table table = new Table(headings.values().toArray());
        for (Map<String, ?> row : rows) {
            table.row(headings.keySet().stream().map(key -> cell(row, key)).toArray());
        }
        return title + "\n\n" + table + notes.stream().map(note -> "\n" + note).collect(Collectors.joining()) + "\n";
    }

    static String cell(Map<String, ?> row, String key) {
        return Objects.toString(row.get(key), "-");
    }
}
