package org.cep.bench.speed;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.BoxSettings;
import org.cep.bench.report.Curve;
import org.cep.bench.report.Plot;
import org.cep.bench.report.Row;
import org.cep.bench.report.Section;

/** The delay of a trip on a bus that bulk traffic fills in both directions. */
public final class Saturation {
    /** A prime, so that the trips meet the bulk frames at every phase. */
    private static final int TRIPS_PER_SECOND = 499;

    /** Likewise: 686 a second. */
    private static final int TICKS_PER_TRIP = 7;

    private static final int LOAD_PERCENT = 110;

    /** Fills a ring from empty, at that load. */
    private static final Duration FILLING = Duration.ofMillis(700);

    private final Duration time;
    private final Consumer<String> progress;
    private final List<Row> rows = new ArrayList<>();
    private final List<Curve> curves = new ArrayList<>();

    public Saturation(Duration time, Consumer<String> progress) {
        this.time = time;
        this.progress = progress;
    }

    public Findings run(Comparison comparison) {
        comparison.with(Saturation::onSlowBus).eachInTurn(progress, this::measure);
        return findings(comparison.notes());
    }

    /** A veth claims 10 Gbit/s, where a real adapter would report the speed of its link. */
    static BoxSettings onSlowBus(BoxSettings settings) {
        return settings.with("ports", "bus-speed: " + SlowLink.MEGABITS);
    }

    Findings findings(List<String> notes) {
        return new Findings(
                notes,
                List.of(Section.of(
                                "GOOSE on a bus of " + SlowLink.MEGABITS + " Mbit/s, in microseconds",
                                rows,
                                "Each device offers the other " + LOAD_PERCENT + " % of the link in full-size frames."
                                        + " \"Out\" and \"Back\" are how full the link was, with the trips and against them.",
                                "The link is one first-in first-out queue each way, as long as the ring of a Raspberry"
                                        + " Pi 5. It may send two frames at once, so a real cable can add up to 250 us.",
                                "\"Transit\" and the share that is lost or later than 0.6 ms are of other trips, timed from just before the"
                                        + " send to the kernel's stamp on arrival, without the probe's wake-ups.",
                                Delivery.EXPLANATION)
                        .with(List.of(new Plot("One-way delay", curves)))));
    }

    void measure(MeasuredSetup setup, Testbed testbed) {
        try (Probe probe = new Probe(testbed)) {
            probe.warmUp();
            var links = List.of(SlowLink.into(testbed.far), SlowLink.into(testbed.near));
            trips(setup, probe, links, "none", true);
            try (var _ = new BulkLoad(testbed, SlowLink.MEGABITS * LOAD_PERCENT / 100)) {
                Await.pause(FILLING);
                trips(setup, probe, links, "bulk", true);
                trips(setup, probe, links, "bulk", false);
            }
        }
    }

    private void trips(MeasuredSetup setup, Probe probe, List<SlowLink> links, String load, boolean tagged) {
        links.forEach(SlowLink::takePercentUsed);
        Delivery delivery = probe.goose(tagged, TRIPS_PER_SECOND, time);
        TransitRound round = probe.trips(tagged, TICKS_PER_TRIP, time);
        String tag = tagged ? "priority 4" : "none";
        rows.add(delivery.addTo(setup.row()
                .text("load", "Load", load)
                .text("tag", "VLAN tag", tag)
                .figure("outPercent", "Out, %", links.getFirst().takePercentUsed(), 1)
                .figure("backPercent", "Back, %", links.getLast().takePercentUsed(), 1)
                .micros("transitMedian", "Transit median", round.delay.median())
                .micros("transitP99", "Transit p99", round.delay.percentile(99))
                .figure("latePercent", "Late, %", round.percentLate(), 2)));
        String label = setup + ", load " + load + ", tag " + tag;
        curves.add(delivery.delay().curve(label));
        progress.accept("  " + label + ": " + delivery.summary());
    }
}
