package org.cep.bench.speed;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.cep.authority.registry.Registrar;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.BoxSettings;
import org.cep.bench.lab.Daemon;
import org.cep.bench.lab.Host;
import org.cep.bench.lab.Invocation;
import org.cep.bench.lab.Status;
import org.cep.bench.report.Curve;
import org.cep.bench.report.Plot;
import org.cep.bench.report.Row;
import org.cep.bench.report.Section;
import org.cep.bench.soak.Footprint;

/** A real publisher keys a crowd of subscribers, and then rekeys it, while it streams to one more. */
public final class Fanout {
    /** With the testbed's two, a full bus. */
    public static final int MAX_SUBSCRIBERS = Registrar.MAX_CEPS_PER_BUS - 2;

    private static final int SMALL_CROWD = 250;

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
        return findings(comparison.notes());
    }

    Findings findings(List<String> notes) {
        return new Findings(
                notes,
                List.of(Section.of(
                                "Keying " + subscribers + " more subscribers, with the stream's delays in microseconds",
                                rows,
                                "\"Keying\" runs from switching the subscribers on until each has confirmed the publisher's keys, and"
                                        + " \"rekey\" until it seals with a new group key and a new key for each pair.",
                                "Each subscriber has two TCP connections with the publisher, and grants it keys too. \"Control\" is the"
                                        + " processor time of the publisher's control thread, and \"Peak\" its resident memory so far.",
                                "The subscribers' half of every handshake runs on one thread of this machine too, so the times are upper bounds.",
                                Delivery.EXPLANATION)
                        .with(List.of(new Plot("One-way delay", curves)))));
    }

    void measure(MeasuredSetup entrant, Testbed testbed) {
        Admin publisher = new Admin(testbed.near);
        try (Probe probe = new Probe(testbed)) {
            probe.warmUp();
            during(entrant, "before", testbed, probe, () -> Await.pause(baseline));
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
            during(entrant, "keyed", testbed, probe, () -> Await.pause(Admin.SHORTEST_KEY_LIFE));
            during(entrant, "rekey", testbed, probe, publisher::rekey);
        }
    }

    private Daemon startCrowd(Testbed testbed) {
        Box box = testbed.lab.addBox("crowd", BoxSettings.DEFAULT);
        Host host = box.host();
        host.ip("link set dev lo up", "route add local " + SimulatedSubscribers.SUBNET + " dev lo");
        // The real subscriber gets no route, so only the publisher has handshakes to do.
        testbed.near
                .host()
                .ip("route add " + SimulatedSubscribers.SUBNET + " via "
                        + box.endpoint().host());
        // Optimising a small crowd's code would take more of this machine than running it does.
        Invocation program = host.product("cep-bench", subscribers <= SMALL_CROWD ? "-XX:TieredStopAtLevel=1" : "")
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
        Daemon publisher = testbed.near.daemon();
        double controlBefore = ThreadTime.millis(publisher.pid(), "control");
        long began = System.nanoTime();
        double millis;
        double control;
        Delivery delivery;
        try {
            action.run();
        } finally {
            millis = (System.nanoTime() - began) / 1e6;
            control = ThreadTime.millis(publisher.pid(), "control") - controlBefore;
            delivery = flow.stop();
        }
        progress.accept("  " + entrant + ", " + phase + " for " + Math.round(millis) + " ms: " + delivery.summary());
        rows.add(delivery.addTo(entrant.row()
                .text("phase", "Phase", phase)
                .figure("tookMillis", "Took, ms", millis, 0)
                .figure("controlMillis", "Control, ms", control, 0)
                .figure("peakMegabytes", "Peak, MB", Footprint.of(publisher).peakResidentBytes() / 1e6, 0)));
        curves.add(delivery.delay().curve(entrant.path() + ", " + phase));
    }

    private static boolean everyPeer(Status status, String flag) {
        return status.json()
                .path("peers")
                .valueStream()
                .allMatch(peer -> peer.required(flag).asBoolean());
    }
}
