package org.cep.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.cep.fuzz.Oracle.check;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.appliance.config.ConfigFile;
import org.cep.core.bypass.Classifier;
import org.cep.core.bypass.Preset;
import org.cep.core.bypass.Rules;
import org.cep.core.bypass.Side;
import org.cep.core.frame.Packets;
import org.cep.core.wire.Problem;

/** Any bytes are a configuration whose rules take any frame, or are refused in a line that names the file. */
public final class RulesFuzzer {
    private static final Path FILE = Path.of("fuzz.yaml");
    private static final List<byte[]> FRAMES = FramesFuzzer.samples();
    private static final String START = """
            state: /var/lib/cep
            ports: {device: eth1, bus: eth0}
            control: {listen: '192.0.2.11:61851'}
            """;

    private RulesFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        Rules rules;
        try {
            rules = ConfigFile.read(input, FILE).rules();
        } catch (Problem problem) {
            Oracle.checkFitToPrint(problem);
            check(
                    problem.getMessage().startsWith(FILE.toString()),
                    "a refusal names the file: " + problem.getMessage());
            return;
        }
        check(ConfigFile.read(input, FILE).rules().equals(rules), "a file means the same each time");
        for (byte[] bytes : FRAMES) {
            for (Side side : Side.values()) {
                int first = new Classifier().first(rules, side, Packets.view(bytes));
                check(
                        first == Classifier.NO_RULE
                                || rules.list().get(first).from().contains(side),
                        "a rule keeps to its side");
            }
        }
    }

    /** The shipped examples, each example in the manual, and every preset. */
    static List<byte[]> seeds() throws IOException {
        Path root = Path.of(System.getProperty("cep.root"));
        List<byte[]> seeds = new ArrayList<>();
        for (String example : List.of("merging-unit.yaml", "relay.yaml")) {
            seeds.add(Files.readString(root.resolve("config").resolve(example))
                    .replaceAll("(?m)^ *#.*\n", "")
                    .getBytes(UTF_8));
        }
        Pattern.compile("(?s)```yaml\n(.*?)```")
                .matcher(Files.readString(root.resolve("docs/configuration.md")))
                .results()
                .forEach(block -> seeds.add(
                        (block.group(1).contains("ports:") ? block.group(1) : START + block.group(1)).getBytes(UTF_8)));
        seeds.add(Stream.of(Preset.values())
                .map(preset -> "  - preset: " + preset + "\n")
                .collect(Collectors.joining("", START + "bypass:\n", ""))
                .getBytes(UTF_8));
        return seeds;
    }
}
