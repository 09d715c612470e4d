package org.cep.bench.report;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One page that needs no other file and runs no script. */
final class HtmlReport {
    private static final String HEAD = """
            <!DOCTYPE html>
            <html lang="en"><head><meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <title>CEP benchmarks</title>
            <style>
            body { font: 15px/1.45 system-ui, sans-serif; color: #1b1f24; max-width: 84em; margin: 2em auto; padding: 0 1em }
            h2 { border-top: 2px solid #1b1f24; padding-top: .6em; margin-top: 2em }
            .table { overflow-x: auto }
            table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums }
            th, td { padding: .25em .6em; text-align: right; border-bottom: 1px solid #d8dde3 }
            th { vertical-align: bottom } td { white-space: nowrap } .text { text-align: left }
            tbody tr:hover { background: #f1f4f7 }
            .note { color: #4c5661; font-size: 13px; margin: .4em 0; max-width: 60em }
            svg { width: 41em; max-width: 100%; margin-top: 1em } svg text { font-size: 12px }
            </style></head><body>
            <h1>CEP benchmarks</h1>
            """;

    private final StringBuilder page = new StringBuilder(HEAD);

    private HtmlReport() {}

    static String of(List<Results> runs) {
        HtmlReport report = new HtmlReport();
        report.contents(runs);
        for (int number = 0; number < runs.size(); number++) {
            report.run(number, runs.get(number));
        }
        return report.page + "</body></html>\n";
    }

    static String escape(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;")
                .replace("'", "&#39;");
    }

    private void contents(List<Results> runs) {
        page.append("<ul>\n");
        for (int number = 0; number < runs.size(); number++) {
            page.append("<li>");
            element("a", " href=\"#run" + number + "\"", title(runs.get(number)));
            page.append("</li>");
        }
        page.append("</ul>\n");
    }

    private void run(int number, Results run) {
        element("h2", " id=\"run" + number + "\"", title(run));
        element("code", "", String.join(" ", run.commandLine()));
        note(run.machine().summary());
        run.notes().forEach(this::note);
        for (Section section : run.sections()) {
            element("h3", "", section.title());
            table(section);
            section.notes().forEach(this::note);
            section.plots().forEach(plot -> page.append(SvgPlot.element(plot)));
        }
    }

    private void table(Section section) {
        Map<String, String> classes = new LinkedHashMap<>();
        section.headings()
                .keySet()
                .forEach(key -> classes.put(
                        key,
                        section.rows().stream().anyMatch(row -> row.get(key) instanceof String)
                                ? " class=\"text\""
                                : ""));
        page.append("<div class=\"table\"><table><thead><tr>");
        classes.forEach((key, kind) ->
                element("th", kind, String.valueOf(section.headings().get(key))));
        page.append("</tr></thead><tbody>\n");
        for (var row : section.rows()) {
            page.append("<tr>");
            classes.forEach((key, kind) -> element("td", kind, Section.cell(row, key)));
            page.append("</tr>\n");
        }
        page.append("</tbody></table></div>\n");
    }

    private static String title(Results run) {
        return run.benchmark() + ", " + run.started();
    }

    private void note(String text) {
        element("p", " class=\"note\"", text);
    }

    private void element(String tag, String attributes, String text) {
        page.append("<%s%s>%s</%s>".formatted(tag, attributes, escape(text), tag));
    }
}
