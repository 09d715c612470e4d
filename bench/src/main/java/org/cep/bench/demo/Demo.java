package org.cep.bench.demo;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.cep.bench.devices.Bay;
import org.cep.bench.devices.Goose;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.BoxSettings;
import org.cep.bench.lab.DataPath;
import org.cep.bench.lab.Lab;
import org.cep.bench.lab.Status;
import org.cep.bench.lab.Tap;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.envelope.Drop;
import org.cep.core.wire.Problem;

/** Puts the same bay through the same faults and attacks twice: on plain bridges, and then behind CEPs. */
public final class Demo {
    private static final int FAULTS = 9;
    private static final int FORGED_FRAMES = 3;
    private static final Duration QUIET_START = Duration.ofSeconds(1);
    private static final Duration BETWEEN_FAULTS = Duration.ofMillis(50);

    /** The hosts' own ARP broadcasts would otherwise be counted among the plain frames that were blocked. */
    private static final String ARP_RULE = "{preset: arp, action: drop}";

    private final FrameAlgorithm algorithm;

    private final Consumer<String> progress;
    private DataPath path;

    public Demo(FrameAlgorithm algorithm, DataPath path, Consumer<String> progress) {
        this.algorithm = algorithm;
        this.path = path;
        this.progress = progress;
    }

    public DemoReport run() {
        // No host signs 4,800 frames a second with time to spare, so a signature is for the GOOSE alone.
        String forSamples = algorithm.signature() == null ? algorithm.name() : BoxSettings.DEFAULT.algorithm();
        progress.accept("Without CEPs");
        Trial plain = trial(false, forSamples);
        progress.accept("With CEPs");
        Trial guarded = trial(true, forSamples);
        return new DemoReport(algorithm.name(), forSamples, path, plain, guarded);
    }

    private Trial trial(boolean protect, String forSamples) {
        BoxSettings settings = BoxSettings.DEFAULT
                .withAlgorithm(algorithm.name())
                .withPath(path)
                .withBypass(ARP_RULE);
        try (Lab lab = Lab.open()) {
            Box mergingUnit = lab.addBox(
                    "merging-unit", settings.withAlgorithm(forSamples).withDevices(List.of(Bay.SAMPLES.source())));
            Box relay = lab.addBox(
                    "relay", settings.withDevices(List.of(Bay.TRIP.address().source())));
            Box io = lab.addBox("io-box", settings);
            if (protect) {
                progress.accept("  starting the authority; enrolling, starting and keying three CEPs");
                lab.protect();
                followFallback(io);
            } else {
                lab.bridge();
            }
            Tap stranger = lab.stranger();
            stranger.recordOnly(
                    frame -> frame.source() == Bay.TRIP.address().source().bits());
            LiveBay bay = new LiveBay(mergingUnit.device(), relay.device(), io.device());
            if (!protect) {
                return exercise(bay, stranger, TreeMap::new, () -> Trial.Crash.NOT_TRIED);
            }
            return exercise(bay, stranger, new Blocked(io)::sinceLastAsked, () -> crash(lab, bay));
        }
    }

    /** Even root cannot load the program everywhere, and the CEPs then work in Java. */
    private void followFallback(Box box) {
        if (path == DataPath.KERNEL) {
            Status status = box.status();
            if (!status.offload()) {
                progress.accept("  the kernel path is off: " + status.whyNoOffload());
                path = DataPath.AF_PACKET;
            }
        }
    }

    private Trial exercise(
            LiveBay bay, Tap stranger, Supplier<SortedMap<String, Long>> blocked, Supplier<Trial.Crash> crashing) {
        Trial.Crash crash;
        List<Long> trips = new ArrayList<>();
        Trial.Attack forgery;
        Trial.Attack replay;
        try (bay) {
            progress.accept("  the merging unit streams 4,800 frames/s; faults trip the relay");
            bay.start();
            Await.pause(QUIET_START);
            List<byte[]> recording = List.of();
            for (int fault = 1; fault < FAULTS && trips.size() == fault - 1; fault++) {
                stranger.take();
                bay.fault().ifPresent(trips::add);
                Await.pause(BETWEEN_FAULTS);
                recording = stranger.take();
            }
            if (trips.size() < FAULTS - 1) {
                throw new Problem(
                        "a fault did not open the breaker: the relay got %d of %d samples, and the I/O box %d of %d GOOSE frames"
                                .formatted(
                                        bay.samples().totals().delivered(),
                                        bay.samples().totals().sent(),
                                        bay.goose().totals().delivered(),
                                        bay.goose().totals().sent()));
            }
            progress.accept("  a stranger on the bus forges a trip");
            forgery = attack(bay, stranger, forgedTrip(), blocked);
            progress.accept("  the stranger replays what it recorded of the last real trip");
            replay = attack(bay, stranger, recording, blocked);
            progress.accept("  one more real fault");
            bay.fault().ifPresent(trips::add);
            crash = crashing.get();
        }
        return new Trial(
                bay.samples().totals(),
                bay.goose().totals(),
                FAULTS,
                trips.stream().sorted().toList(),
                bay.samples().delays().getValueAtPercentile(50),
                forgery,
                replay,
                crash);
    }

    private Trial.Crash crash(Lab lab, LiveBay bay) {
        if (!path.runsInKernel(algorithm)) {
            progress.accept(
                    "  the processes stay: only the kernel path outlives them, which needs root and HMAC-SHA256 or ChaCha20-Poly1305");
            return Trial.Crash.NOT_TRIED;
        }
        progress.accept("  kill -9 of every CEP's process, and then a real fault");
        lab.boxes().forEach(box -> box.daemon().kill());
        return bay.fault().isPresent() ? Trial.Crash.TRIP_CROSSED : Trial.Crash.TRIP_LOST;
    }

    private static Trial.Attack attack(
            LiveBay bay, Tap stranger, List<byte[]> frames, Supplier<SortedMap<String, Long>> blocked) {
        long before = bay.goose().totals().unexpected();
        frames.forEach(stranger::send);
        boolean opened = bay.breakerOpens();
        return new Trial.Attack(frames.size(), bay.goose().totals().unexpected() - before, opened, blocked.get());
    }

    /** The relay's own addresses and names, with a state number ahead of any that it has used. */
    private static List<byte[]> forgedTrip() {
        Instant now = Instant.now();
        return LongStream.range(0, FORGED_FRAMES)
                .mapToObj(sqNum -> new Goose(Bay.TRIP, 1000, now, 1000, sqNum, List.of(true)).encode())
                .toList();
    }

    /** One CEP's own account of what it dropped, apart from the ARP that our rule takes. */
    private static final class Blocked {
        private final Box box;
        private Status last;

        Blocked(Box box) {
            this.box = box;
            last = box.status();
        }

        SortedMap<String, Long> sinceLastAsked() {
            Status earlier = last;
            last = box.status();
            SortedMap<String, Long> counts = last.droppedSince(earlier);
            counts.remove(Drop.RULE.label());
            return counts;
        }
    }
}
