package org.cep.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResultsFolderTest {
    private final List<String> skipped = new ArrayList<>();

    @TempDir
    private Path path;

    private static Results results(String text) {
        Distribution times = new Distribution();
        times.record(50_000, 99);
        times.record(2_000_000);
        Row row = new Row()
                .text("path", text, text)
                .count("lost", "Lost", 0)
                .micros("min", "Min", 50)
                .micros("gone", "Gone", Double.NaN);
        Section section =
                Section.of(text, List.of(row), text).with(List.of(new Plot(text, List.of(times.curve(text)))));
        return new Results(
                Results.VERSION,
                "rtt",
                "2026-01-02T03:04:05Z",
                List.of(text),
                new Machine(text, 4, 1024, text, text, 0.5),
                List.of(text),
                List.of(section));
    }

    private String report() throws IOException {
        return Files.readString(new ResultsFolder(path).report(skipped::add));
    }

    @Test
    void jsonNamesItsVersionAndKeepsNumbersAsNumbers() throws IOException {
        Path file = new ResultsFolder(path).add(results("plain")).getFirst();
        JsonNode json = new ObjectMapper().readTree(file.toFile());
        assertThat(json.at("/version").intValue()).isEqualTo(1);
        assertThat(json.at("/machine/cores").intValue()).isEqualTo(4);
        assertThat(json.at("/sections/0/rows/0").toString())
                .isEqualTo("{\"path\":\"plain\",\"lost\":0,\"minMicros\":50.0,\"goneMicros\":null}");
        assertThat(ResultsFolder.read(file).sections().getFirst().text())
                .isEqualTo(results("plain").sections().getFirst().text());
    }

    @Test
    void runsOfTheSameSecondAreBothKeptAndReported() throws IOException {
        ResultsFolder folder = new ResultsFolder(path);
        assertThat(folder.add(results("earlier"))).doesNotContainAnyElementsOf(folder.add(results("later")));
        assertThat(report()).contains("<h3>earlier</h3>", "<h3>later</h3>", "<polyline", ">99</text>", ">1 ms</text>");
        assertThat(skipped).isEmpty();
    }

    @Test
    void eachPlotIsAlsoAnSvgFileOfItsOwn() throws Exception {
        List<Path> files = new ResultsFolder(path).add(results("<b x=\"'&>"));

        assertThat(files).hasSize(2).last().isEqualTo(path.resolve("rtt-20260102T030405Z-plot1.svg"));
        var svg = DocumentBuilderFactory.newDefaultNSInstance()
                .newDocumentBuilder()
                .parse(files.getLast().toFile())
                .getDocumentElement();
        assertThat(svg.getNamespaceURI()).isEqualTo("http://www.w3.org/2000/svg");
        assertThat(svg.getTextContent()).contains("<b x=\"'&>", "1 ms");
    }

    @Test
    void textStaysTextAndThePageLoadsNothing() throws IOException {
        new ResultsFolder(path).add(results("<b x=\"'&>"));
        assertThat(report())
                .contains("&lt;b x=&quot;&#39;&amp;&gt;")
                .doesNotContain("<b ", "<script", "<link", "src=", "url(", "://", "NaN");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"version": 2}                   | it has version 2
            {"version": 1}                   | it is damaged
            {"version": 1, "sections": [null | it is damaged
            [1, 2]                           | it holds no results
            ''                               | it holds no results
            """)
    void unreadableFileIsNamedAndTheRestReported(String contents, String reason) throws IOException {
        new ResultsFolder(path).add(results("sound"));
        Files.writeString(path.resolve("odd.json"), contents);
        assertThat(report()).contains("<h3>sound</h3>");
        assertThat(skipped).singleElement().asString().contains("odd.json", reason);
    }
}
