package org.cep.bench.report;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One line of a table, built cell by cell. A key names a cell in the JSON for good; a heading may be reworded. */
public final class Row {
    final Map<String, String> headings = new LinkedHashMap<>();
    final Map<String, @Nullable Object> cells = new LinkedHashMap<>();

    public Row text(String key, String heading, Object value) {
        return put(key, heading, value.toString());
    }

    public Row count(String key, String heading, long value) {
        return put(key, heading, BigDecimal.valueOf(value));
    }

    /** NaN stands for a figure that could not be had, and becomes null. */
    public Row figure(String key, String heading, double value, int decimals) {
        return put(
                key,
                heading,
                Double.isFinite(value) ? BigDecimal.valueOf(value).setScale(decimals, RoundingMode.HALF_UP) : null);
    }

    /** The key gains the unit. */
    public Row micros(String key, String heading, double value) {
        return figure(key + "Micros", heading, value, 1);
    }

    /** The median and the tail. */
    public Row tail(Distribution times) {
        return micros("median", "Median", times.median())
                .micros("p99", "p99", times.percentile(99))
                .micros("p999", "p99.9", times.percentile(99.9))
                .micros("max", "Max", times.max());
    }

    private Row put(String key, String heading, @Nullable Object value) {
        headings.put(key, heading);
        cells.put(key, value);
        return this;
    }
}
