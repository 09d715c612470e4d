package org.cep.bench.speed;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.cep.appliance.port.Port;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.Status;
import org.cep.bench.report.Distribution;
import org.cep.bench.report.Row;
import org.cep.bench.report.Section;
import org.cep.bench.soak.Forger;

/** What is left for everything else on the host while one of a CEP's ports gets frames as fast as they can be sent. */
public final class Flood {
    private static final int BURST = 100;
    /** No probe of the near device has this number, so the stream cannot pass for an imitation of one. */
    private static final int PEER_STREAM = Flow.MAX_STREAMS;

    private static final long NAP_NANOS = 1_000_000;
    private static final Duration BETWEEN_QUESTIONS = Duration.ofMillis(20);

    private final Duration time;
    private final Consumer<String> progress;
    private final List<Row> rows = new ArrayList<>();

    /** Each of a flood's three timed measurements lasts this long. */
    public Flood(Duration time, Consumer<String> progress) {
        this.time = time;
        this.progress = progress;
    }

    public Findings run(Comparison comparison) {
        comparison.eachAfresh(progress, this::measure);
        return findings(comparison.notes());
    }

    Findings findings(List<String> notes) {
        return new Findings(
                notes,
                List.of(
                        Section.of(
                                "Beside a flood, in milliseconds",
                                rows,
                                "The device port gets SV, which floods the second CEP too. The bus port gets forged envelopes.",
                                "\"Control\" is a status request, which the control thread must answer. \"cep status\" is the"
                                        + " whole command: a new process, as a login is.",
                                "\"Wake-up\" is how late an ordinary thread wakes, and \"Share\" how much of a core it can get.",
                                "\"Silence\" is the longest time between the watchdog's reports, which are due every 250 ms.")));
    }

    void measure(MeasuredSetup setup, Testbed testbed) {
        Box box = testbed.near;
        try (WatchdogListener watchdog = new WatchdogListener(box);
                Port device = testbed.openDevice(box);
                Port peerDevice = testbed.openDevice(testbed.far)) {
            testbed.far.awaitReady();
            BiConsumer<String, Runnable> flood = (port, burst) -> {
                progress.accept("  " + setup + ", flooded port: " + port);
                rows.add(during(burst, () -> observe(setup.row().text("port", "Flooded", port), box, watchdog)));
            };
            flood.accept("none", () -> Await.pause(BETWEEN_QUESTIONS));
            flood.accept("device", samples(device, box, 0));
            try (Forger forger =
                    during(samples(peerDevice, testbed.far, PEER_STREAM), () -> new Forger(testbed.far, box))) {
                flood.accept("bus", () -> forger.send(BURST));
            }
        }
    }

    private static Runnable samples(Port device, Box box, int stream) {
        byte[] frame = ProbeFrame.samples(box.devices().getFirst(), stream, 1).with(0);
        return () -> {
            for (int i = 0; i < BURST; i++) {
                device.send(frame, frame.length);
            }
        };
    }

    /** Repeats the burst until the measurement, which has a thread of its own, is done. */
    private static <T> T during(Runnable burst, Supplier<T> measurement) {
        CompletableFuture<T> result =
                CompletableFuture.supplyAsync(measurement, Thread.ofPlatform().daemon()::start);
        while (!result.isDone()) {
            burst.run();
        }
        return Await.result(result);
    }

    private Row observe(Row row, Box box, WatchdogListener watchdog) {
        Admin admin = new Admin(box);
        Status before = admin.status();
        watchdog.takeLongestSilence();
        long start = System.nanoTime();

        Distribution control = new Distribution();
        repeat(() -> {
            control.record(nanosOf(admin::status));
            Await.pause(BETWEEN_QUESTIONS);
        });
        long command = nanosOf(box::status);
        Distribution wakeUp = new Distribution();
        repeat(() -> wakeUp.record(nanosOf(() -> LockSupport.parkNanos(NAP_NANOS)) - NAP_NANOS));
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long cpu = threads.getCurrentThreadCpuTime();
        long spun = nanosOf(() -> repeat(Thread::onSpinWait));
        double share = 100.0 * (threads.getCurrentThreadCpuTime() - cpu) / spun;

        Duration silence = watchdog.takeLongestSilence();
        Status after = admin.status();
        double seconds = (System.nanoTime() - start) / 1e9;
        long dropped = after.droppedSince(before).values().stream()
                .mapToLong(count -> count)
                .sum();
        return row.figure(
                        "sealedPerSecond", "Sealed/s", (after.frames("sealed") - before.frames("sealed")) / seconds, 0)
                .figure("droppedPerSecond", "Dropped/s", dropped / seconds, 0)
                .figure("controlMedianMillis", "Control", control.median() / 1e3, 1)
                .figure("controlMaxMillis", "Control max", control.max() / 1e3, 1)
                .figure("commandMillis", "cep status", command / 1e6, 0)
                .figure("wakeUpP99Millis", "Wake-up p99", wakeUp.percentile(99) / 1e3, 2)
                .figure("wakeUpMaxMillis", "Wake-up max", wakeUp.max() / 1e3, 2)
                .figure("sharePercent", "Share, %", share, 0)
                .count("silenceMillis", "Silence", silence.toMillis())
                .text("watchdog", "Watchdog", silence.compareTo(WatchdogListener.LIMIT) < 0 ? "content" : "expired");
    }

    private void repeat(Runnable step) {
        long end = System.nanoTime() + time.toNanos();
        do {
            step.run();
        } while (System.nanoTime() - end < 0);
    }

    private static long nanosOf(Runnable step) {
        long start = System.nanoTime();
        step.run();
        return System.nanoTime() - start;
    }
}
