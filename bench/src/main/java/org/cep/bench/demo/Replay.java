package org.cep.bench.demo;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.BoxSettings;
import org.cep.bench.lab.DataPath;
import org.cep.bench.lab.DeliveryCheck;
import org.cep.bench.lab.Lab;
import org.cep.bench.lab.Status;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.frame.Frame;
import org.cep.core.frame.FrameSink;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.capture.CaptureReader;
import org.cep.host.capture.CapturedFrame;

/**
 * Sends a capture through two CEPs with no bypass rules, and compares what comes out. The file is read twice: once to
 * find its hosts, and once to send. Frames go in the file's order, as fast as the CEPs take them.
 */
public final class Replay {
    /** Few enough frames on their way that no queue overflows, even where each is signed. */
    private static final int WINDOW = 16;

    private static final Duration PATIENCE = Duration.ofSeconds(15);
    private static final int MAX_STALLS = 3;
    private static final long PROGRESS_FRAMES = 250_000;
    private static final List<String> NAMES = List.of("sender", "receiver");

    private final Path file;
    private final Placement placement;
    private final long frames;
    private final long guessed;
    private final int longest;

    private Replay(Path file, Placement placement, long frames, long guessed, int longest) {
        this.file = file;
        this.placement = placement;
        this.frames = frames;
        this.guessed = guessed;
        this.longest = longest;
    }

    /** Reads the whole file, so that a fault in it is found before anything is started. */
    public static Replay of(Path file) throws IOException {
        String name = Text.printable(file.toString());
        Placement.Survey survey = new Placement.Survey();
        long frames = 0;
        long guessed = 0;
        int longest = 0;
        try (CaptureReader reader = CaptureReader.open(file)) {
            for (CapturedFrame frame = reader.next(); frame != null; frame = reader.next()) {
                survey.add(frame.bytes());
                frames++;
                guessed += frame.destinationGuessed() ? 1 : 0;
                longest = Math.max(longest, frame.bytes().length);
            }
        }
        if (frames == 0) {
            throw new Problem(name + ": the capture holds no frames");
        }
        return new Replay(file, survey.place(), frames, guessed, longest);
    }

    public ReplayReport run(FrameAlgorithm algorithm, DataPath path, Consumer<String> progress) throws IOException {
        BoxSettings settings =
                BoxSettings.DEFAULT.withAlgorithm(algorithm.name()).withPath(path);
        if (longest > Frame.HEADER + settings.deviceMtu()) {
            settings = settings.withDeviceMtu(Frame.MAX_LENGTH - Frame.HEADER);
        }
        // The capture's own ARP and IP cannot disturb hosts that have no address on the bus.
        try (Lab lab = Lab.withManagementNetwork()) {
            progress.accept("Starting the authority; enrolling, starting and keying two CEPs");
            for (int side : List.of(Placement.SENDER, Placement.RECEIVER)) {
                lab.addBox(NAMES.get(side), settings.withDevices(placement.devices(side)));
            }
            lab.protect();
            List<Box> boxes = lab.boxes();
            List<DeliveryCheck> ledgers = List.of(new DeliveryCheck(), new DeliveryCheck());
            List<FrameSink> ports = new ArrayList<>();
            for (int side = 0; side < 2; side++) {
                boxes.get(1 - side).device().listen(ledgers.get(side));
                ports.add(ledgers.get(side).through(boxes.get(side).device()));
            }
            progress.accept("Sending");
            Map<Obstacle, ReplayReport.Unsent> unsent = send(ports, ledgers, progress);
            // Asking takes a while, in which a frame delivered twice would still be noticed.
            List<Status> statuses = boxes.stream().map(Box::status).toList();
            List<ReplayReport.Side> sides = IntStream.range(0, 2)
                    .mapToObj(side -> new ReplayReport.Side(
                            NAMES.get(side),
                            placement.hosts(side),
                            ledgers.get(side).totals(),
                            statuses.get(side).frames("sealed"),
                            statuses.get(side).dropped()))
                    .toList();
            return new ReplayReport(file, algorithm.name(), path, frames, guessed, sides, unsent);
        }
    }

    private Map<Obstacle, ReplayReport.Unsent> send(
            List<FrameSink> ports, List<DeliveryCheck> ledgers, Consumer<String> progress) throws IOException {
        Map<Obstacle, ReplayReport.Unsent> unsent = new EnumMap<>(Obstacle.class);
        int stalls = 0;
        try (CaptureReader reader = CaptureReader.open(file)) {
            // A file that is still being written has grown since the survey.
            for (long number = 1; number <= frames; number++) {
                CapturedFrame next = reader.next();
                if (next == null) {
                    throw new Problem(Text.printable(file.toString()) + ": the file changed during the replay");
                }
                byte[] frame = next.bytes();
                Optional<Obstacle> obstacle =
                        stalls < MAX_STALLS ? placement.obstacle(frame) : Optional.of(Obstacle.ABANDONED);
                if (obstacle.isPresent()) {
                    unsent.merge(obstacle.get(), new ReplayReport.Unsent(1, number), ReplayReport.Unsent::plus);
                    continue;
                }
                int side = placement.sideOf(frame);
                // An answer waits for its question, as it did when it was captured.
                stalls += ledgers.get(1 - side).settle(0, PATIENCE) ? 0 : 1;
                stalls += ledgers.get(side).settle(WINDOW - 1, PATIENCE) ? 0 : 1;
                ports.get(side).send(frame, frame.length);
                if (number % PROGRESS_FRAMES == 0) {
                    progress.accept(String.format(Locale.ROOT, "  %,d of %,d", number, frames));
                }
            }
        }
        ledgers.forEach(deliveryCheck -> deliveryCheck.settle(0, PATIENCE));
        return unsent;
    }
}
