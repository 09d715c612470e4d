package org.cep.bench.cli;

import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.cep.bench.report.Machine;
import org.cep.bench.report.Results;
import org.cep.bench.report.ResultsFolder;
import org.cep.bench.speed.Findings;
import org.cep.core.wire.Problem;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A benchmark: progress goes to standard error, tables to standard output, and JSON and the report to a folder. */
abstract class MeasuringCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec spec;

    @Option(
            names = "--out",
            paramLabel = "FOLDER",
            description = "Where the JSON, the plots and report.html go. Default: ${DEFAULT-VALUE}.")
    private Path out = Path.of("cep-results");

    /** Checks the options, and returns the measurement without starting it. */
    abstract Callable<Findings> prepare();

    boolean needsLab() {
        return true;
    }

    @Override
    public final Integer call() throws Exception {
        List<String> arguments =
                requireNonNull(spec).root().commandLine().getParseResult().originalArgs();
        Callable<Findings> measurement = prepare();
        ResultsFolder folder = new ResultsFolder(out);
        if (needsLab() && !Isolation.entered()) {
            if (Isolation.hides(out.toRealPath())) {
                throw new Problem("the lab has a /run of its own, so --out must be elsewhere than " + out);
            }
            return Isolation.rerun(arguments);
        }
        String started = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
        Machine machine = Machine.here();
        Findings findings = measurement.call();
        progress("");
        PrintWriter screen = requireNonNull(spec).commandLine().getOut();
        findings.sections().forEach(section -> screen.println(section.text()));
        findings.notes().forEach(screen::println);
        List<Path> files = folder.add(new Results(
                Results.VERSION,
                requireNonNull(spec).name(),
                started,
                commandLine(arguments),
                machine,
                findings.notes(),
                findings.sections()));
        files.forEach(file -> progress("Wrote " + file));
        progress("Wrote " + folder.report(this::progress));
        return 0;
    }

    final void progress(String line) {
        requireNonNull(spec).commandLine().getErr().println(line);
    }

    /** The variable changes the figures as much as any option does. */
    private static List<String> commandLine(List<String> arguments) {
        return Stream.of(
                        Stream.ofNullable(System.getenv("CEP_JAVA_OPTS")).map(options -> "CEP_JAVA_OPTS=" + options),
                        Stream.of("cep-bench"),
                        arguments.stream())
                .flatMap(Function.identity())
                .toList();
    }
}
