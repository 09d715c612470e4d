package org.cep.system.retrofit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cep.system.faults.Observed.status;
import static org.cep.system.retrofit.ThreeBays.TRIP_2;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.Lab;
import org.cep.bench.lab.Parallel;
import org.cep.bench.lab.Tap;
import org.cep.core.frame.Frame;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** Two relays with a CEP on each LAN, under one authority. LAN A's envelopes are readable, and LAN B's encrypted. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PrpIT {
    private static final int BURST = 50;

    /** One LAN is a wire between its two CEPs' bus ports; the lab's switch carries nothing. */
    private record Lan(int id, Box publisher, Box subscriber) {
        void join() {
            Tap far = subscriber.wire();
            publisher.wire().listen((frame, length, _) -> far.send(Arrays.copyOf(frame, length)));
        }
    }

    private final Lab lab = Lab.withManagementNetwork();
    private final Lan a = lan(Prp.LAN_A, "HMAC-SHA256");
    private final Lan b = lan(Prp.LAN_B, "AES-256-GCM");
    private int sequence;

    @BeforeAll
    void protect() {
        lab.authority().awaitListening();
        Parallel.forEach(List.of(a, b), lan -> {
            String bus = "lan-" + lan.id;
            lab.authority().command("import-scl", ThreeBays.SCD, "--bus", bus).output();
            Map.of(ThreeBays.Q2, lan.publisher, ThreeBays.Q1, lan.subscriber)
                    .forEach((ied, box) -> box.enroll(lab.authority()
                            .command("invite", box.name(), "--bus", bus, "--ied", ied, "--device", ThreeBays.mac(ied))
                            .output()));
        });
        lab.boxes().forEach(box -> box.daemon().start());
        lab.boxes().forEach(Box::awaitReady);
    }

    @AfterAll
    void close() {
        lab.close();
    }

    @Test
    @Order(1)
    void cepsWorkBehindRedBoxes() {
        for (Lan pair : List.of(a, b)) {
            Prp.RedBox near = new Prp.RedBox(pair.publisher.wire());
            Prp.RedBox far = new Prp.RedBox(pair.subscriber.wire());
            near.sendTo(far);
            sendWithoutTrailers(pair);
            Await.until("the RedBox to discard each second copy", () -> far.discarded() == BURST);
            near.workingLans = List.of(Prp.LAN_B);
            sendWithoutTrailers(pair);
            far.strips = false;
            sendWithoutTrailers(pair);
            assertThat(status(pair.subscriber).dropped()).isEmpty();
        }
    }

    @Test
    @Order(2)
    void doublyAttachedDeviceGetsBothCopiesAndSurvivesTheLossOfALanOrACep() {
        a.join();
        b.join();
        sendOnBoth(a, b);

        a.publisher.wire().listen((_, _, _) -> {});
        sendOnBoth(b);
        assertThat(a.subscriber.device().take()).isEmpty();
        Await.until("the lost frames to have left", () -> status(a.publisher).frames("sealed") == 5 * BURST);
        // A frame that was still on its way may yet arrive, so the next burst is looked for by its own numbers.
        a.join();
        sendOnBoth(a, b);

        b.subscriber.cutPower();
        sendOnBoth(a);
        assertThat(b.subscriber.device().take()).isEmpty();
    }

    private void sendWithoutTrailers(Lan pair) {
        List<byte[]> frames =
                Stream.generate(() -> TRIP_2.frame(++sequence)).limit(BURST).toList();
        frames.forEach(pair.publisher.device()::send);
        assertThat(pair.subscriber.device().take(BURST)).containsExactlyElementsOf(frames);
    }

    private void sendOnBoth(Lan... working) {
        int first = sequence + 1;
        sequence += BURST;
        for (Lan lan : List.of(a, b)) {
            copies(lan, first).forEach(lan.publisher.device()::send);
        }
        for (Lan lan : working) {
            List<byte[]> arrived = new ArrayList<>();
            while (arrived.size() < BURST) {
                lan.subscriber.device().take(1).stream()
                        .filter(frame -> TRIP_2.number(frame, frame.length).orElseThrow() >= first)
                        .forEach(arrived::add);
            }
            assertThat(arrived).containsExactlyElementsOf(copies(lan, first));
        }
    }

    private static List<byte[]> copies(Lan lan, int first) {
        return IntStream.range(first, first + BURST)
                .mapToObj(number -> Prp.withTrailer(TRIP_2.frame(number), number, lan.id))
                .toList();
    }

    private Lan lan(int id, String algorithm) {
        Lan lan = new Lan(
                id,
                lab.addBox("publisher-" + id, ThreeBays.behind(ThreeBays.Q2).withAlgorithm(algorithm)),
                lab.addBox("subscriber-" + id, ThreeBays.behind(ThreeBays.Q1)));
        lan.publisher.busCable().block();
        lan.subscriber.busCable().block();
        lan.subscriber.device().recordOnly(Frame::isStream);
        return lan;
    }
}
