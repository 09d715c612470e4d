package org.cep.bench.cli;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.cep.bench.speed.Findings;
import org.cep.bench.speed.HpkeCosts;
import org.cep.core.crypto.Kem;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "hpke",
        header = "Measures HPKE's set-up, seal and open with classical, post-quantum and hybrid KEMs, beside RSA-OAEP.",
        description =
                "Each row is warmed for 400ms and measured for 400ms. All of it takes about a minute and a half. It needs no lab.")
final class HpkeCommand extends StopwatchCommand {
    @Option(
            names = "--kem",
            paramLabel = "NAME",
            split = ",",
            converter = KemNames.class,
            completionCandidates = KemNames.class,
            defaultValue = "X25519,ML-KEM-512,ML-KEM-768,X-Wing",
            description =
                    "Any of ${COMPLETION-CANDIDATES}. The first is also tried with each cipher. Default: ${DEFAULT-VALUE}.")
    private List<Kem> kems = new ArrayList<>();

    @Option(
            names = "--size",
            paramLabel = "BYTES",
            split = ",",
            defaultValue = "214,342,470,1000,10000,100000,1000000",
            description = "Of the message. Default: ${DEFAULT-VALUE}.")
    private List<Integer> sizes = new ArrayList<>();

    @Option(
            names = "--rsa",
            paramLabel = "BITS",
            split = ",",
            defaultValue = "2048,3072,4096",
            description = "The sizes of the RSA keys. Default: ${DEFAULT-VALUE}.")
    private List<Integer> rsaBits = new ArrayList<>();

    HpkeCommand() {
        super(Duration.ofMillis(400));
    }

    @Override
    Callable<Findings> prepare() {
        Quantities.within("the number of KEMs", kems.size(), 1, KemNames.ALL.size());
        sizes.forEach(size -> Quantities.within("--size", size, 1, 10_000_000));
        rsaBits.forEach(bits -> Quantities.within("--rsa", bits, 1024, 4096));
        return () -> new HpkeCosts(stopwatch(), this::progress).run(kems, rsaBits, sizes);
    }
}
