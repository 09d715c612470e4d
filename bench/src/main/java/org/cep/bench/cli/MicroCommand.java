package org.cep.bench.cli;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.cep.bench.speed.Findings;
import org.cep.bench.speed.Micro;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "micro",
        header = "Measures the time and memory that sealing, opening and rule matching take for one frame.",
        description = "By default it tries every algorithm, which takes about a minute and a half. It needs no lab.")
final class MicroCommand extends MeasuringCommand {
    @Option(
            names = "--algorithm",
            paramLabel = "NAME",
            split = ",",
            converter = ProtectionOptions.Names.class,
            completionCandidates = ProtectionOptions.Names.class,
            description = "Any of ${COMPLETION-CANDIDATES}. The first is also tried with many publishers.")
    private List<FrameAlgorithm> algorithms = new ArrayList<>();

    @Option(
            names = "--only",
            paramLabel = "PART",
            split = ",",
            description = "Any of envelopes, rules, publishers. Default: all.")
    private List<Micro.Part> parts = new ArrayList<>();

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            converter = Quantities.Time.class,
            description = "Of each benchmark. Default: 1s.")
    private Duration time = Duration.ofSeconds(1);

    @Option(
            names = "--warm-up",
            paramLabel = "TIME",
            converter = Quantities.Time.class,
            description = "Before each benchmark. Default: 1500ms.")
    private Duration warmUp = Duration.ofMillis(1500);

    @Option(
            names = "--java-options",
            paramLabel = "FLAGS",
            description = "The flags of the measured JVMs. Default: those of cep run.")
    private String javaOptions = System.getProperty("cep.run.flags", "");

    @Override
    boolean needsLab() {
        return false;
    }

    @Override
    Callable<Findings> prepare() {
        List<String> flags = Pattern.compile("\\s+")
                .splitAsStream(javaOptions)
                .filter(flag -> !flag.isEmpty())
                .toList();
        return () -> new Micro(warmUp, time, flags, this::progress)
                .run(
                        ComparisonOptions.chosen(parts, List.of(Micro.Part.values())),
                        ComparisonOptions.chosen(
                                algorithms, Algorithms.standard().frames()));
    }
}
