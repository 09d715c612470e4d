package org.cep.bench.cli;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.cep.bench.lab.DataPath;
import org.cep.bench.speed.Comparison;
import org.cep.bench.speed.Findings;
import org.cep.bench.speed.RoundTrips;
import org.cep.bench.speed.RoundTrips.Traffic;
import org.cep.bench.speed.Station;
import org.cep.core.crypto.Algorithms;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Problem;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "rtt",
        header = "Measures round trips against a mirror host.",
        description = {
            "By default it tries every algorithm on each path in the lab, which takes about two minutes a path.",
            "With --interface or --udp it measures a real network instead, with cep-bench mirror at the far end."
                    + " One --algorithm may then name what the CEPs use, to set the paper's figures beside yours."
        })
final class RttCommand extends MeasuringCommand {
    @Mixin
    private ComparisonOptions ceps = new ComparisonOptions();

    @Mixin
    private PeerOptions peers = new PeerOptions();

    @Option(names = "--traffic", paramLabel = "KIND", split = ",", description = "Any of goose, udp. Default: both.")
    private List<Traffic> traffic = new ArrayList<>();

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            converter = Quantities.Time.class,
            description = "Of each series. Default: 3s.")
    private Duration time = Duration.ofSeconds(3);

    @Option(
            names = "--warm-up",
            paramLabel = "TIME",
            converter = Quantities.Time.class,
            description = "Before each series. Default: 1s.")
    private Duration warmUp = Duration.ofSeconds(1);

    @Option(
            names = "--gap",
            paramLabel = "TIME",
            converter = Quantities.Pause.class,
            description = "The pause after each answer, such as 200us. Default: none.")
    private Duration gap = Duration.ZERO;

    @Option(
            names = "--interface",
            paramLabel = "NAME",
            description = "Send real GOOSE frames (01:0c:cd:01:01:fe, APPID 0x3FFE) on this interface.")
    private @Nullable String link;

    @Option(
            names = "--udp",
            paramLabel = "HOST:PORT",
            description = "Send real datagrams to the mirror at this address.")
    private @Nullable Endpoint mirror;

    @Option(names = "--label", paramLabel = "TEXT", description = "What to call the real network in the tables.")
    private String label = "real network";

    @Override
    boolean needsLab() {
        return link == null && mirror == null;
    }

    @Override
    Callable<Findings> prepare() {
        if (gap.compareTo(Duration.ofSeconds(10)) > 0) {
            throw new Problem("--gap must be at most 10s");
        }
        RoundTrips trips = new RoundTrips(warmUp, time, gap, this::progress);
        if (needsLab()) {
            Comparison comparison = ceps.comparison(
                    peers.baselines(),
                    DataPath.possible(),
                    Algorithms.standard().frames());
            return () -> trips.inLab(comparison, ComparisonOptions.chosen(traffic, List.of(Traffic.values())));
        }
        if (ceps.setsUpCeps()
                || peers.given()
                || !traffic.isEmpty()
                || ceps.chosenAlgorithms().size() > 1) {
            throw new Problem("--path, --tuning, --java-options, --peers, --traffic and a list of algorithms set up"
                    + " the lab, which --interface and --udp do not use");
        }
        return () -> overRealNetwork(trips);
    }

    private Findings overRealNetwork(RoundTrips trips) throws IOException {
        Map<Traffic, Station> stations = new EnumMap<>(Traffic.class);
        try {
            if (link != null) {
                stations.put(Traffic.GOOSE, Station.onInterface(link));
            }
            if (mirror != null) {
                stations.put(Traffic.UDP, Station.talkingTo(mirror));
            }
            return trips.between(
                    stations, label, ceps.chosenAlgorithms().stream().findFirst());
        } finally {
            stations.values().forEach(Station::close);
        }
    }
}
