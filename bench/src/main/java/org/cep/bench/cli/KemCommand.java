package org.cep.bench.cli;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.cep.bench.speed.Findings;
import org.cep.bench.speed.KemCosts;
import org.cep.bench.speed.LinkSpeed;
import org.cep.core.crypto.Kem;
import org.cep.host.cli.Program;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "kem",
        header = "Measures every KEM: alone, in our handshake over fast and slow links, and beside TLS 1.3.",
        description =
                "Each row is warmed for 1s and measured for 1s. All of it takes about four minutes. Only shaped links need the lab.")
final class KemCommand extends StopwatchCommand {
    @Option(
            names = "--kem",
            paramLabel = "NAME",
            split = ",",
            converter = KemNames.class,
            completionCandidates = KemNames.class,
            description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
    private List<Kem> kems = new ArrayList<>();

    @Option(
            names = "--only",
            paramLabel = "PART",
            split = ",",
            description = "Any of operations, handshakes, tls, message. Default: all.")
    private List<KemCosts.Part> parts = new ArrayList<>();

    @Option(
            names = "--link",
            paramLabel = "SPEED",
            split = ",",
            converter = Speeds.class,
            defaultValue = "local,100mbit,50kbit,10kbit",
            description = "What handshakes run over. Default: ${DEFAULT-VALUE}.")
    private List<LinkSpeed> links = new ArrayList<>();

    @Option(
            names = "--slow-rounds",
            paramLabel = "N",
            description = "How many handshakes on each link below 100kbit. Default: ${DEFAULT-VALUE}.")
    private int slowRounds = 3;

    KemCommand() {
        super(Duration.ofSeconds(1));
    }

    @Override
    boolean needsLab() {
        return chosenParts().contains(KemCosts.Part.HANDSHAKES)
                && links.stream().anyMatch(LinkSpeed::isShaped);
    }

    @Override
    Callable<Findings> prepare() {
        Quantities.within("--slow-rounds", slowRounds, 1, 1000);
        Quantities.within("the number of links", links.size(), 1, 16);
        return () -> new KemCosts(stopwatch(), this::progress)
                .run(
                        chosenParts(),
                        ComparisonOptions.chosen(kems, KemNames.ALL),
                        links.stream().distinct().toList(),
                        slowRounds);
    }

    private List<KemCosts.Part> chosenParts() {
        return ComparisonOptions.chosen(parts, List.of(KemCosts.Part.values()));
    }

    static final class Speeds implements CommandLine.ITypeConverter<LinkSpeed> {
        @Override
        public LinkSpeed convert(String text) throws Exception {
            return Program.converter(LinkSpeed::parse).convert(text);
        }
    }
}
