package org.cep.bench.cli;

import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.cep.bench.speed.Stopwatch;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.Catalogue;
import org.cep.core.crypto.Kem;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** A benchmark that repeats single operations in its own process. */
abstract class StopwatchCommand extends MeasuringCommand {
    @Option(names = "--duration", paramLabel = "TIME", converter = Quantities.Time.class, description = "Of each row.")
    private Duration time;

    @Option(
            names = "--warm-up",
            paramLabel = "TIME",
            converter = Quantities.Pause.class,
            description = "Before each row.")
    private Duration warmUp;

    StopwatchCommand(Duration usual) {
        time = usual;
        warmUp = usual;
    }

    final Stopwatch stopwatch() {
        return new Stopwatch(warmUp, time);
    }

    @Override
    boolean needsLab() {
        return false;
    }

    /** Reads the name of any KEM that can run, offered or not. */
    static final class KemNames implements CommandLine.ITypeConverter<Kem>, Iterable<String> {
        static final List<Kem> ALL = Stream.concat(
                        Algorithms.standard().kems().stream(), Catalogue.benchmarkKems().stream())
                .toList();

        @Override
        public Kem convert(String text) {
            return ProtectionOptions.choose(text, ALL);
        }

        @Override
        public Iterator<String> iterator() {
            return ALL.stream().map(Kem::name).iterator();
        }
    }
}
