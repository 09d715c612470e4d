package org.cep.bench.speed;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cep.appliance.port.Port;
import org.cep.bench.lab.Daemon;
import org.cep.bench.lab.Host;
import org.cep.bench.report.Curve;
import org.cep.bench.report.Distribution;
import org.cep.bench.report.Plot;
import org.cep.bench.report.Row;
import org.cep.bench.report.Section;

/** One-way delay through two boxes: idle, loaded, and loaded on a busy host. */
public final class Transit {

    private record Load(String name, int streams, int busyProcesses) {}

    private static final List<Load> LOADS =
            List.of(new Load("lone trips", 0, 0), new Load("4 streams", 4, 0), new Load("4 streams, busy host", 4, 2));

    private final int rounds;
    private final Duration time;
    private final OptionalInt senderCore;
    private final Consumer<String> progress;
    private final Map<Load, List<Row>> rows = new LinkedHashMap<>();
    private final Map<Load, List<Curve>> curves = new LinkedHashMap<>();

    /** Each load gets so many rounds of this length. */
    public Transit(int rounds, Duration time, OptionalInt senderCore, Consumer<String> progress) {
        this.senderCore = senderCore;
        this.rounds = rounds;
        this.time = time;
        this.progress = progress;
    }

    public Findings run(Comparison comparison) {
        comparison.eachInTurn(progress, this::measure);
        List<Plot> plots = curves.entrySet().stream()
                .map(load -> new Plot("One-way delay: " + load.getKey().name, load.getValue()))
                .toList();
        return new Findings(
                comparison.notes(),
                List.of(Section.of(
                                "One way through two boxes, in microseconds",
                                rows.values().stream().flatMap(List::stream).toList(),
                                "From just before a frame is sent to the kernel's stamp on its arrival. A trip is sent every 10 ms.",
                                "Median, p99 and the share that is lost or later than 0.6 ms are the medians of "
                                        + rounds + " rounds of " + time.toMillis()
                                        + " ms; the other figures cover all rounds.",
                                senderCore.isPresent()
                                        ? "The sender keeps to core " + senderCore.getAsInt() + "."
                                        : "The sender runs on any core.",
                                "A tunnel has real-time priority wherever a CEP would. A busy host runs two endless loops.")
                        .with(plots)));
    }

    private void measure(MeasuredSetup setup, Testbed testbed) {
        try (Probe probe = new Probe(testbed)) {
            probe.warmUp();
        }
        testbed.makeTunnelsRealTime();
        try (Port from = testbed.openDevice(testbed.near);
                Port to = testbed.openDevice(testbed.far)) {
            Function<Load, TransitRound> round = load ->
                    new TransitRound(from, to, testbed.near.devices().getFirst(), load.streams).play(time, senderCore);
            progress.accept("  " + setup + ": rehearsed with "
                    + round.apply(LOADS.get(1)).sent() + " frames");
            testbed.settle();
            Host host = testbed.near.host();
            for (Load load : LOADS) {
                progress.accept("  " + setup + ": " + load.name);
                List<Daemon> busy = IntStream.range(0, load.busyProcesses)
                        .mapToObj(
                                _ -> host.daemon("a busy loop", () -> host.command("sh", "-c", "while :; do :; done")))
                        .toList();
                busy.forEach(Daemon::start);
                List<TransitRound> played =
                        Stream.generate(() -> round.apply(load)).limit(rounds).toList();
                busy.forEach(Daemon::kill);
                Distribution all = new Distribution();
                played.forEach(one -> all.add(one.delay));
                curves.computeIfAbsent(load, _ -> new ArrayList<>()).add(all.curve(setup.toString()));
                rows.computeIfAbsent(load, _ -> new ArrayList<>())
                        .add(describe(setup.row().text("load", "Load", load.name), played, all));
            }
        }
    }

    private static Row describe(Row row, List<TransitRound> played, Distribution all) {
        double late = medianOf(played, TransitRound::percentLate);
        return row.micros("median", "Median", medianOf(played, round -> round.delay.median()))
                .micros("p99", "p99", medianOf(played, round -> round.delay.percentile(99)))
                .figure("latePercent", "Late, %", late, 2)
                .micros("max", "Max", all.max())
                .count(
                        "sent",
                        "Sent",
                        played.stream().mapToLong(TransitRound::sent).sum())
                .count(
                        "lost",
                        "Lost",
                        played.stream().mapToLong(TransitRound::lost).sum());
    }

    private static double medianOf(List<TransitRound> played, ToDoubleFunction<TransitRound> figure) {
        return Distribution.medianOf(played.stream().mapToDouble(figure));
    }
}
