package org.cep.bench.speed;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.cep.bench.lab.BoxSettings;
import org.cep.bench.lab.Daemon;
import org.cep.bench.lab.Host;
import org.cep.bench.lab.Invocation;
import org.cep.bench.lab.Status;
import org.cep.bench.report.Curve;
import org.cep.bench.report.Plot;
import org.cep.bench.report.Row;
import org.cep.bench.report.Section;

/** A real publisher keys a crowd of subscribers, and then rekeys it, while it streams to one more. */
public final class Fanout {
    public static final int MAX_SUBSCRIBERS = 250;

    private final int subscribers;
    private final Duration baseline;
    private final Consumer<String> progress;
    private final List<Row> rows = new ArrayList<>();
    private final List<Curve> curves = new ArrayList<>();

    /** {@code baseline} is how long the stream is measured beforehand. */
    public Fanout(int subscribers, Duration baseline, Consumer<String> progress) {
        this.subscribers = subscribers;
        this.baseline = baseline;
        this.progress = progress;
    }

    public Findings run(Comparison comparison) {
        comparison.eachAfresh(progress, this::measure);
        return new Findings(
                List.of(),
                List.of(Section.of(
                                "Keying " + subscribers + " more subscribers, with the stream's delays in microseconds",
                                rows,
                                "\"Keying\" runs from switching the subscribers on until each has confirmed the publisher's keys, and"
                                        + " \"rekey\" until it seals with a new group key and a new key for each pair.",
                                "The subscribers' half of every handshake runs on one thread of this machine too, so the times are upper bounds.",
                                Delivery.EXPLANATION)
                        .with(List.of(new Plot("One-way delay", curves)))));
    }

    private void measure(MeasuredSetup entrant, Testbed testbed) {
        Admin publisher = new Admin(testbed.near);
        try (Probe probe = new Probe(testbed)) {
            probe.warmUp();
            add(entrant, "before", Double.NaN, probe.samples(1, Rate.FASTEST, baseline));
            progress.accept("  Enrolling " + subscribers + " subscribers");
            Daemon crowd = startCrowd(testbed);
            publisher.await(
                    "hear of the subscribers",
                    status -> status.json().path("peers").size() > subscribers);
            progress.accept("  Switching them on");
            during(entrant, "keying", testbed, probe, () -> {
                crowd.signal("HUP");
                publisher.await("key every subscriber", status -> !crowd.alive() || everyPeer(status, "sending"));
            });
            crowd.requireAlive();
            publisher.await("be keyed by every subscriber", Status::ready);
            probe.samples(1, Rate.FASTEST, Admin.SHORTEST_KEY_LIFE);
            during(entrant, "rekey", testbed, probe, publisher::rekey);
        }
    }

    private Daemon startCrowd(Testbed testbed) {
        Host host = testbed.lab.addBox("crowd", BoxSettings.DEFAULT).host();
        host.ip(IntStream.rangeClosed(1, subscribers)
                .mapToObj(number -> "address add " + SimulatedSubscribers.SUBNET + number + "/24 dev bus0")
                .toArray(String[]::new));
        // The real subscriber gets no route, so only the publisher has handshakes to do.
        testbed.near.host().ip("route add " + SimulatedSubscribers.SUBNET + "0/24 dev bus0");
        // Optimising the crowd's code would take more of this machine than running it does.
        Invocation program = host.product("cep-bench", "-XX:TieredStopAtLevel=1")
                .with("crowd", subscribers, testbed.lab.authority().state(), testbed.near.endpoint());
        Daemon crowd = host.daemon("the crowd", () -> program);
        crowd.start();
        crowd.awaitLog(SimulatedSubscribers.WAITING);
        CompilerWait.await(List.of(crowd.pid()), Duration.ofMillis(100));
        return crowd;
    }

    private void during(MeasuredSetup entrant, String phase, Testbed testbed, Probe probe, Runnable action) {
        testbed.settle();
        System.gc();
        Flow flow = probe.start(1, Rate.FASTEST, Flow.ENDLESS);
        long began = System.nanoTime();
        double millis;
        Delivery delivery;
        try {
            action.run();
        } finally {
            millis = (System.nanoTime() - began) / 1e6;
            delivery = flow.stop();
        }
        add(entrant, phase, millis, delivery);
    }

    private void add(MeasuredSetup entrant, String phase, double millis, Delivery delivery) {
        progress.accept("  " + entrant + ", " + phase
                + (Double.isNaN(millis) ? "" : " in " + Math.round(millis) + " ms") + ": " + delivery.summary());
        rows.add(delivery.addTo(
                entrant.row().text("phase", "Phase", phase).figure("tookMillis", "Took, ms", millis, 0)));
        curves.add(delivery.delay().curve(entrant.path() + ", " + phase));
    }

    private static boolean everyPeer(Status status, String flag) {
        return status.json()
                .path("peers")
                .valueStream()
                .allMatch(peer -> peer.required(flag).asBoolean());
    }
}
