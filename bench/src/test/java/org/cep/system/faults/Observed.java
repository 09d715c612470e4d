package org.cep.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.cep.appliance.status.AdminSocket;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.BoxSettings;
import org.cep.bench.lab.Status;
import org.cep.bench.soak.Traffic;
import org.cep.core.wire.Problem;

/** What the fault tests have in common: their boxes, their traffic, and waiting for a CEP to say something. */
public final class Observed {
    /** No test here asserts speed or memory, and the optimising compiler and a tight heap would take much of their time. */
    public static final BoxSettings QUICK =
            BoxSettings.DEFAULT.withJavaOptions("-XX:TieredStopAtLevel=1 -XX:SoftMaxHeapSize=80m");

    /** Slow enough that the receive rings hold over a minute of it, however busy the machine is. */
    public static final int FRAMES_PER_SECOND = 40;

    /** Enough frames to show that a stream is flowing. */
    public static final int SOME = 8;

    /** These outlast their cause, which may be that an earlier test's traffic has ended. */
    private static final Set<String> TRAFFIC_ALARMS =
            Set.of("stream-silent", "stream-attacked", "tags-failing", "kernel-drops");

    /** Asked more often, a CEP would spend most of a core on its status. */
    private static final Duration BETWEEN_QUESTIONS = Duration.ofMillis(40);

    private static final ObjectMapper JSON = new ObjectMapper();

    private Observed() {}

    /** Runs the steps with GOOSE between all these boxes, and requires that none is lost outside a downtime. */
    public static void losslessly(List<Box> boxes, Steps steps) throws IOException {
        try (Traffic traffic = Traffic.among(boxes)) {
            traffic.publishGoose(FRAMES_PER_SECOND);
            traffic.advance(1);
            steps.run(traffic);
            traffic.advance(SOME);
            assertNoLoss(traffic, boxes);
        }
    }

    /** Ends the traffic. A failure shows what each CEP that still answers has dropped. */
    public static void assertNoLoss(Traffic traffic, List<Box> boxes) {
        assertThat(traffic.finish())
                .as(() -> boxes.stream().map(Observed::drops).toList().toString())
                .isEmpty();
    }

    private static String drops(Box box) {
        try {
            return box.name() + " dropped " + status(box).dropped();
        } catch (Problem silent) {
            return box.name() + " does not answer";
        }
    }

    public interface Steps {
        void run(Traffic traffic) throws IOException;
    }

    /** Asks as "cep status" does, without the cost of a JVM for each question. */
    public static Status status(Box box) {
        box.daemon().requireAlive();
        try {
            return new Status(JSON.readTree(
                    AdminSocket.ask(box.state(), AdminSocket.STATUS_JSON).out()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** For a CEP that has been started but may not answer yet. */
    public static void awaitReady(Box box) {
        box.daemon().await("be ready", () -> {
            try {
                return status(box).ready();
            } catch (Problem notListeningYet) {
                return false;
            }
        });
    }

    public static void await(Box box, String action, Predicate<Status> done) {
        box.daemon().await(action, () -> {
            boolean ended = done.test(status(box));
            Await.pause(ended ? Duration.ZERO : BETWEEN_QUESTIONS);
            return ended;
        });
    }

    public static void awaitAlarm(Box box, String kind) {
        await(box, "raise " + kind, status -> status.alarms().contains(kind));
    }

    public static void awaitCalm(Box box) {
        await(box, "be ready with no alarm", status -> status.ready() && TRAFFIC_ALARMS.containsAll(status.alarms()));
    }

    public static void awaitDrops(Box box, Status since, String reason, long count) {
        await(
                box,
                "drop " + count + " as " + reason,
                status -> status.droppedSince(since).getOrDefault(reason, 0L) >= count);
    }

    public static List<String> peers(Status status) {
        return status.json().required("peers").findValuesAsText("name");
    }

    public static long serial(Status status) {
        return status.json().required("directorySerial").asLong();
    }

    public static void restart(Box box, Traffic traffic) {
        traffic.down(box);
        box.daemon().kill();
        revive(box, traffic);
    }

    public static void revive(Box box, Traffic traffic) {
        box.daemon().start();
        box.daemon().awaitLog(Box.READY_LINE);
        traffic.up(box);
    }
}
