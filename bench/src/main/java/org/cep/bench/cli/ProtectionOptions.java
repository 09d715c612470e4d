package org.cep.bench.cli;

import static java.util.Objects.requireNonNull;

import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import org.cep.appliance.port.Capture;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.wire.Text;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** How the lab's CEPs protect and capture frames. */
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
            names = "--capture",
            paramLabel = "PATH",
            converter = Paths.class,
            description =
                    "How the CEPs take frames from the kernel: ${COMPLETION-CANDIDATES}. Default: ${DEFAULT-VALUE}.")
    private Capture capture = Capture.AF_PACKET;

    FrameAlgorithm algorithm() {
        return requireNonNull(algorithm);
    }

    Capture capture() {
        return capture;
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

    static final class Paths implements CommandLine.ITypeConverter<Capture> {
        @Override
        public Capture convert(String text) {
            return choose(text, List.of(Capture.values()));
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
