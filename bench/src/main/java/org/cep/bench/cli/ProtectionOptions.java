package org.cep.bench.cli;

import static java.util.Objects.requireNonNull;

import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import org.cep.bench.lab.DataPath;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.wire.Text;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** How the lab's CEPs protect frames, and on which path. */
final class ProtectionOptions {
    @Option(
            names = "--algorithm",
            paramLabel = "NAME",
            defaultValue = "HMAC-SHA256",
            converter = Names.class,
            completionCandidates = Names.class,
            description = "What protects each frame: ${COMPLETION-CANDIDATES}. Default: ${DEFAULT-VALUE}.")
    private @Nullable FrameAlgorithm algorithm;

    @Option(
            names = {"--path", "--capture"},
            paramLabel = "PATH",
            converter = Paths.class,
            description = Paths.HELP + " Default: kernel as root, else af-packet.")
    private DataPath path = DataPath.usual();

    FrameAlgorithm algorithm() {
        return requireNonNull(algorithm);
    }

    DataPath path() {
        return path;
    }

    static final class Names implements CommandLine.ITypeConverter<FrameAlgorithm>, Iterable<String> {
        @Override
        public FrameAlgorithm convert(String text) {
            return choose(text, Algorithms.standard().frames());
        }

        @Override
        public Iterator<String> iterator() {
            return Algorithms.standard().frames().stream()
                    .map(FrameAlgorithm::name)
                    .iterator();
        }
    }

    static final class Paths implements CommandLine.ITypeConverter<DataPath> {
        static final String HELP = "Where the CEPs handle frames: kernel, or in Java with af-packet or pcap4j.";

        @Override
        public DataPath convert(String text) {
            DataPath path = choose(text, List.of(DataPath.values()));
            if (!DataPath.possible().contains(path)) {
                throw new CommandLine.TypeConversionException("the kernel path needs root");
            }
            return path;
        }
    }

    static <T> T choose(String text, List<T> choices) {
        String name = text.strip().replace('_', '-');
        return choices.stream()
                .filter(choice -> String.valueOf(choice).equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new CommandLine.TypeConversionException(Text.quote(text) + " is not one of "
                        + choices.stream().map(String::valueOf).collect(Collectors.joining(", "))));
    }
}
