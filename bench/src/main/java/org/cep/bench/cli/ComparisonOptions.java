package org.cep.bench.cli;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.cep.appliance.config.ConfigFile;
import org.cep.appliance.port.Libpcap;
import org.cep.bench.lab.BoxSettings;
import org.cep.bench.lab.DataPath;
import org.cep.bench.speed.Baseline;
import org.cep.bench.speed.Comparison;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import picocli.CommandLine.Option;

/** Which CEPs a benchmark tries, and how they are tuned. */
final class ComparisonOptions {

    @Option(
            names = "--algorithm",
            paramLabel = "NAME",
            split = ",",
            converter = ProtectionOptions.Names.class,
            completionCandidates = ProtectionOptions.Names.class,
            description = "Any of ${COMPLETION-CANDIDATES}.")
    private List<FrameAlgorithm> algorithms = new ArrayList<>();

    @Option(
            names = {"--path", "--capture"},
            paramLabel = "PATH",
            split = ",",
            converter = ProtectionOptions.Paths.class,
            description = ProtectionOptions.Paths.HELP)
    private List<DataPath> paths = new ArrayList<>();

    @Option(
            names = "--tuning",
            paramLabel = "YAML",
            description = "The CEPs' tuning section, such as '{realtime-priority: 0}'.")
    private String tuning = "";

    @Option(
            names = "--java-options",
            paramLabel = "FLAGS",
            description = "More flags for the CEPs' JVMs, such as '-XX:-UseZGC -XX:+UseSerialGC'.")
    private String javaOptions = "";

    /** The product's default algorithm. */
    static List<FrameAlgorithm> usualAlgorithm() {
        return Algorithms.standard().frames().subList(0, 1);
    }

    List<FrameAlgorithm> chosenAlgorithms() {
        return algorithms;
    }

    boolean setsUpCeps() {
        return !paths.isEmpty() || !tuning.isEmpty() || !javaOptions.isEmpty();
    }

    /** The lists apply where no option was given. */
    Comparison comparison(List<Baseline> baselines, List<DataPath> usualPaths, List<FrameAlgorithm> usualAlgorithms) {
        List<DataPath> tried = chosen(paths, usualPaths);
        if (tried.contains(DataPath.PCAP4J)) {
            // Its turn comes last, when a failure would cost the whole run.
            Libpcap.locate();
        }
        BoxSettings settings = BoxSettings.DEFAULT.withJavaOptions(javaOptions);
        if (!tuning.isBlank()) {
            checkTuning();
            settings = settings.with("tuning", tuning);
        }
        return new Comparison(baselines, tried, chosen(algorithms, usualAlgorithms), settings);
    }

    static <T> List<T> chosen(List<T> given, List<T> usual) {
        return given.isEmpty() ? usual : given.stream().distinct().toList();
    }

    /** The tuning comes first in this file, so that a complaint's line number is close to the user's own. */
    private void checkTuning() {
        String file = "tuning:\n" + tuning.indent(2) + "state: /unused\ncontrol: {listen: '192.0.2.1:1'}\n"
                + "ports: {device: a, bus: b}\n";
        ConfigFile.read(file.getBytes(StandardCharsets.UTF_8), Path.of("--tuning"));
    }
}
