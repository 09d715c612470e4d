package org.cep.authority.report;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * One table of the report.
 *
 * @param whenEmpty what is said in its place if it has no rows
 */
record Section(String title, String remark, List<String> headings, List<List<?>> rows, String whenEmpty) {
    /** As the template takes it. */
    Map<String, Object> values() {
        return Map.of(
                "id",
                title.toLowerCase(Locale.ROOT).replaceAll("[^a-z]+", "-"),
                "title",
                title,
                "remark",
                remark,
                "headings",
                headings,
                "empty",
                rows.isEmpty(),
                "whenEmpty",
                whenEmpty,
                "rows",
                rows.stream()
                        .map(cells -> Map.of(
                                "cells", cells.stream().map(Object::toString).toList()))
                        .toList());
    }
}
