package org.cep.system.retrofit;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.cep.system.faults.Observed.await;
import static org.cep.system.faults.Observed.serial;
import static org.cep.system.faults.Observed.status;
import static org.cep.system.retrofit.ThreeBays.EVENTS;
import static org.cep.system.retrofit.ThreeBays.FLOWS;
import static org.cep.system.retrofit.ThreeBays.IEDS;
import static org.cep.system.retrofit.ThreeBays.Q1;
import static org.cep.system.retrofit.ThreeBays.Q2;
import static org.cep.system.retrofit.ThreeBays.Q3;
import static org.cep.system.retrofit.ThreeBays.TRIP_1;
import static org.cep.system.retrofit.ThreeBays.TRIP_2;
import static org.cep.system.retrofit.ThreeBays.TRIP_3;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.BoxSettings;
import org.cep.bench.lab.Lab;
import org.cep.bench.lab.Status;
import org.cep.bench.lab.Tap;
import org.cep.core.envelope.Envelope;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.host.capture.PcapWriter;
import org.cep.system.retrofit.ThreeBays.Flow;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** Retrofits one station as the manual says, then tries its policy. The streams flow from first to last, and must lose nothing. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class CommissioningIT {

    private final Lab lab = Lab.open();
    private final Box authority = lab.addBox("authority", BoxSettings.DEFAULT);
    private final Map<String, Box> ceps =
            IEDS.stream().collect(Collectors.toMap(ied -> ied, ied -> lab.addBox(ied, ThreeBays.behind(ied))));
    private final Tap mirror = lab.stranger();
    private final Traffic traffic = new Traffic(lab);
    private final Path capture = authority.host().folder().resolve("bus.pcap");
    private final Walkthrough manual = new Walkthrough(authority, capture);

    @BeforeAll
    void retrofit() throws IOException {
        try (PcapWriter writer = PcapWriter.create(capture)) {
            for (byte[] frame : mirror.take(50)) {
                writer.write(0, frame, frame.length);
            }
        }
        manual.step(1);
        for (List<String> bay : ThreeBays.BAYS) {
            for (String ied : bay) {
                Files.delete(cep(ied).config());
                manual.step(2, cep(ied));
                traffic.moveBehind(ied, cep(ied));
                traffic.flow(20);
            }
            if (bay.contains(Q2)) {
                // Encrypted frames cannot be readable, so the bay that has no CEP yet needs plain twins of these.
                manual.authority("policy set " + TRIP_2.name() + " --algorithm ChaCha20-Poly1305")
                        .output();
                manual.acceptLossesOf(TRIP_2.name());
            }
            bay.forEach(ied -> manual.step(3, cep(ied)));
            FLOWS.stream()
                    .filter(flow -> bay.contains(flow.publisher()))
                    .forEach(flow -> awaitOnBus(flow, frame -> frame.length > flow.frame(1).length + 30));
            traffic.flow(20);
        }
        manual.step(4);
        manual.step(5);
        for (Box cep : ceps.values()) {
            cep.daemon()
                    .await(
                            "enforce and encrypt",
                            () -> status(cep)
                                    .json()
                                    .path("streams")
                                    .valueStream()
                                    .map(stream -> stream.path("treatment").asText())
                                    .allMatch(text -> text.matches("admits only sealed|sealed with AES-256-GCM")));
        }
    }

    @AfterAll
    void close() {
        traffic.close();
        lab.close();
    }

    @Test
    @Order(1)
    void manualLeadsFromNoCepsToEnforcedEncryptionWithNoFrameLost() {
        traffic.flow(30);
        assertThat(manual.neverRun()).isEmpty();
        assertThat(ceps.values())
                .allSatisfy(cep ->
                        assertThat(status(cep).json().path("stage").asText()).isEqualTo("enforce"));
        for (Flow flow : FLOWS) {
            assertThat(onBus(flow, 5))
                    .allMatch(frame -> view(frame).etherType() == EtherType.ENVELOPE)
                    .noneMatch(frame -> new String(frame, StandardCharsets.ISO_8859_1).contains(flow.publisher()));
        }
    }

    @Test
    @Order(2)
    void onlySubscribersGetAStream() {
        for (Flow flow : FLOWS) {
            for (String ied : IEDS.stream()
                    .filter(ied -> !flow.subscribers().contains(ied))
                    .toList()) {
                traffic.awaitCutOff(flow, ied);
            }
        }
        assertThat(status(cep(Q2)).dropped()).containsKey("not-subscribed");
    }

    @Test
    @Order(3)
    void noCepPublishesAnothersStream() {
        // Were this frame to arrive, the subscribers would note it as out of sequence.
        cep(Q2).device().send(TRIP_1.frameFrom(Q2, 1 << 30));
        Await.until("the refusal", () -> status(cep(Q2)).dropped().containsKey("foreign-stream"));
        traffic.flow(20);
    }

    @Test
    @Order(4)
    void removingASubscriberRekeysTheStream() throws IOException {
        int oldKey = keyId(onBus(TRIP_3, 1).getFirst());
        String policy = manual.authority("policy export").output().replace("[Q1_RELAY, Q2_RELAY]", "[Q1_RELAY]");
        Path file = Files.writeString(authority.host().folder().resolve("policy.yaml"), policy);
        assertThat(manual.authority("policy apply " + file).attempt().errors())
                .contains("Q2_RELAY would lose " + TRIP_3.name(), "--yes");
        traffic.flow(10);
        traffic.release(TRIP_3, Q2);
        manual.authority("policy apply --yes " + file).output();
        awaitOnBus(TRIP_3, frame -> keyId(frame) != oldKey);
        traffic.awaitCutOff(TRIP_3, Q2);
    }

    @Test
    @Order(5)
    void pairwiseStreamIsOneFrameWithATagForEachSubscriber() {
        long serial = serial(status(cep(Q1)));
        manual.authority("policy set --pairwise " + TRIP_1.name()).output();
        ceps.values().forEach(cep -> await(cep, "take the directory", status -> serial(status) > serial));
        List<byte[]> frames = onBus(TRIP_1, 12);
        // The two numbers in a frame may each have grown by a byte since.
        int expected = TRIP_1.frame(traffic.sent()).length
                + Envelope.overhead(TRIP_1.subscribers().size(), true);
        assertThat(frames).allMatch(frame -> Math.abs(frame.length - expected) <= 2);
        assertThat(frames).map(frame -> envelope(frame).counter()).doesNotHaveDuplicates();
        Status before = status(cep(Q3));
        traffic.flow(30);
        Status after = status(cep(Q3));
        assertThat(after.droppedSince(before)).containsOnlyKeys("not-subscribed");
        // The traffic comes in bursts, and has just ended.
        assertThat(after.alarms()).as("%s", after.json().path("alarms")).allMatch("stream-silent"::equals);
    }

    @Test
    @Order(6)
    void oneStreamIsSignedBesideAFastOne() {
        assertThat(manual.authority("policy set --algorithm ML-DSA-44 " + EVENTS.name())
                        .attempt()
                        .errors())
                .contains("exceeds a trip's budget");
        awaitOnBus(EVENTS, frame -> frame.length > 1000);
        traffic.flow(50);
        assertThat(onBus(TRIP_1, 10)).allMatch(frame -> frame.length < 200);
        assertThat(status(cep(Q1)).json().path("streams").findValuesAsText("treatment"))
                .contains("sealed with ML-DSA-44", "sealed with AES-256-GCM");
    }

    private Box cep(String ied) {
        return requireNonNull(ceps.get(ied));
    }

    private void awaitOnBus(Flow flow, Predicate<byte[]> wanted) {
        Await.until("a change in " + flow.name(), () -> {
            traffic.flow(0);
            return onBus(flow, 2).stream().anyMatch(wanted);
        });
    }

    /** The next few frames of a stream at the mirror port. */
    private List<byte[]> onBus(Flow flow, int count) {
        List<byte[]> frames = new ArrayList<>();
        mirror.take();
        while (frames.size() < count) {
            mirror.take(1).stream()
                    .filter(frame -> view(frame).destination() == flow.destination())
                    .forEach(frames::add);
        }
        return frames;
    }

    private static int keyId(byte[] wrapped) {
        return envelope(wrapped).keyId();
    }

    private static Envelope envelope(byte[] frame) {
        Envelope envelope = new Envelope();
        assertThat(envelope.wrap(view(frame)) && envelope.wellFormed()).isTrue();
        return envelope;
    }

    private static Frame view(byte[] frame) {
        return new Frame().wrap(frame, frame.length);
    }
}
