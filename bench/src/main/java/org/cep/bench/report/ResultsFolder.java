package org.cep.bench.report;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.cli.Failures;

/** A JSON file and the plots of each run, none ever replaced, and the report made from them all. */
public final class ResultsFolder {
    private static final long MAX_FILE_BYTES = 16 << 20;
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(SerializationFeature.INDENT_OUTPUT)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .defaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
            .build();

    private final Path folder;

    /** Makes the folder, so that one which cannot be written is found before anything is measured. */
    public ResultsFolder(Path folder) throws IOException {
        this.folder = Files.createDirectories(folder);
        if (!Files.isWritable(folder)) {
            throw new AccessDeniedException(folder.toString());
        }
    }

    /** Returns the files: the JSON, and then one for each plot. */
    public List<Path> add(Results results) throws IOException {
        String first = results.benchmark() + "-" + results.started().replaceAll("[^0-9TZ]", "");
        String stem = first;
        for (int copy = 2; Files.exists(folder.resolve(stem + ".json")); copy++) {
            stem = first + "-" + copy;
        }
        List<Path> files = new ArrayList<>();
        files.add(Files.writeString(
                folder.resolve(stem + ".json"),
                JSON.writeValueAsString(results) + "\n",
                StandardOpenOption.CREATE_NEW));
        List<String> drawings = results.sections().stream()
                .flatMap(section -> section.plots().stream())
                .map(SvgPlot::document)
                .filter(svg -> !svg.isEmpty())
                .toList();
        for (String svg : drawings) {
            files.add(Files.writeString(folder.resolve(stem + "-plot" + files.size() + ".svg"), svg));
        }
        return files;
    }

    /** Writes the report afresh. {@code skipped} hears of each JSON file that is not in it, and why. */
    public Path report(Consumer<String> skipped) throws IOException {
        List<Results> runs = new ArrayList<>();
        try (var files = Files.newDirectoryStream(folder, "*.json")) {
            for (Path file : files) {
                try {
                    runs.add(read(file));
                } catch (Problem | IOException e) {
                    skipped.accept("The report leaves out "
                            + Text.quote(file.getFileName().toString()) + ": " + Text.printable(Failures.describe(e)));
                }
            }
        }
        runs.sort(Comparator.comparing(Results::started).reversed());
        return Files.writeString(folder.resolve("report.html"), HtmlReport.of(runs));
    }

    static Results read(Path file) throws IOException {
        if (!Files.isRegularFile(file) || Files.size(file) > MAX_FILE_BYTES) {
            throw new Problem("it is not a file of at most " + (MAX_FILE_BYTES >> 20) + " MiB");
        }
        byte[] bytes = Files.readAllBytes(file);
        try {
            JsonNode version = JSON.readTree(bytes).path("version");
            if (version.isInt() && version.intValue() > Results.VERSION) {
                throw new Problem(
                        "it has version " + version + ", and this cep-bench reads version " + Results.VERSION);
            }
            if (!version.isInt()) {
                throw new Problem("it holds no results of cep-bench");
            }
            return JSON.readValue(bytes, Results.class);
        } catch (JsonProcessingException e) {
            throw new Problem(
                    "it is damaged"
                            + (e.getLocation() == null
                                    ? ""
                                    : " at line " + e.getLocation().getLineNr()),
                    e);
        }
    }
}
