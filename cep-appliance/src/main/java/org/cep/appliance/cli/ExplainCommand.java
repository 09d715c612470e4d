package org.cep.appliance.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.cep.appliance.central.CentralFollower;
import org.cep.appliance.config.ConfigFile;
import org.cep.appliance.config.EffectiveConfig;
import org.cep.appliance.survey.Explainer;
import org.cep.appliance.survey.Explainer.Explanation;
import org.cep.core.bypass.Side;
import org.cep.core.wire.Text;
import org.cep.host.capture.CaptureReader;
import org.cep.host.capture.CapturedFrame;
import org.cep.host.cli.Json;
import org.cep.host.cli.Table;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "explain", description = "Say which rule takes each frame of a capture, and why. Needs no running CEP.")
final class ExplainCommand extends ConfigCommand {
    private static final int VERSION = 1;

    @Parameters(paramLabel = "CAPTURE", description = "A pcap or pcapng file.")
    private Path capture = Path.of("");

    @Option(
            names = "--from",
            paramLabel = "SIDE",
            description = "The port that the frames arrive on: bus (the default) or device.")
    private Side from = Side.BUS;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    private final Map<List<String>, Long> totals = new LinkedHashMap<>();
    private boolean guessed;

    @Override
    public Integer call() throws IOException {
        EffectiveConfig settings = CentralFollower.offline(ConfigFile.read(file), this::warn);
        Explainer explainer = new Explainer(settings.config().rules(), from);
        String side = from.name().toLowerCase(Locale.ROOT);
        try (CaptureReader reader = CaptureReader.open(capture)) {
            out().print(
                            json
                                    ? "{\"version\": " + VERSION + ", \"from\": \"" + side + "\", \"frames\": ["
                                    : "Each frame as if it came from the " + side + "; --from chooses the side.\n"
                                            + settings.summary()
                                                    .map(line -> line + ".\n")
                                                    .orElse("") + "\n");
            try {
                for (CapturedFrame frame; (frame = reader.next()) != null; ) {
                    guessed |= frame.destinationGuessed();
                    show(explainer.explain(frame));
                }
            } finally {
                out().append(json ? "]}\n" : summary()).flush();
            }
        }
        if (guessed) {
            err().println("Warning: this capture records no destinations, so rules saw each protocol's usual one.");
        }
        return 0;
    }

    private void show(Explanation frame) {
        String rule = frame.rule() == null ? "no rule" : "rule " + Text.quote(frame.rule());
        if (json) {
            out().print((totals.isEmpty() ? "" : ", ")
                    + Json.write(Json.object(
                            "number",
                            frame.number(),
                            "source",
                            frame.source(),
                            "destination",
                            frame.destination(),
                            "protocol",
                            frame.protocol(),
                            "rule",
                            frame.rule(),
                            "origin",
                            frame.rule() == null ? null : EffectiveConfig.originOf(frame.rule()),
                            "action",
                            frame.action(),
                            "outcome",
                            frame.outcome(),
                            "because",
                            frame.because())));
        } else {
            out().print("%s  %s > %s  %s  %s: %s%s\n"
                    .formatted(
                            frame.number(),
                            Objects.toString(frame.source(), "-"),
                            Objects.toString(frame.destination(), "-"),
                            frame.protocol(),
                            rule,
                            frame.outcome(),
                            frame.because().isEmpty() ? "" : " (" + String.join(", ", frame.because()) + ")"));
        }
        totals.merge(List.of(Objects.requireNonNullElse(frame.rule(), "(none)"), frame.outcome()), 1L, Long::sum);
    }

    private String summary() {
        Table table = new Table("RULE", "FRAMES", "OUTCOME");
        totals.forEach((kind, count) -> table.row(kind.getFirst(), count, kind.getLast()));
        return table.isEmpty() ? "There are no frames.\n" : "\n" + table;
    }
}
