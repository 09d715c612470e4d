package org.cep.system.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cep.system.faults.Observed.QUICK;
import static org.cep.system.faults.Observed.SOME;
import static org.cep.system.faults.Observed.assertNoLoss;
import static org.cep.system.faults.Observed.await;
import static org.cep.system.faults.Observed.awaitAlarm;
import static org.cep.system.faults.Observed.losslessly;
import static org.cep.system.faults.Observed.status;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.cep.appliance.rules.AllowRequest;
import org.cep.appliance.status.AdminSocket;
import org.cep.bench.devices.Goose;
import org.cep.bench.devices.StreamAddress;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.BoxSettings;
import org.cep.bench.lab.DataPath;
import org.cep.bench.lab.Invocation;
import org.cep.bench.lab.Lab;
import org.cep.bench.lab.Parallel;
import org.cep.bench.lab.Status;
import org.cep.bench.lab.Tap;
import org.cep.bench.soak.Forger;
import org.cep.bench.soak.Traffic;
import org.cep.core.frame.MacAddress;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * Three CEPs on the kernel path, whose processes come and go. Each publishes to the other two, a and c under one kernel
 * algorithm and b under the other. No loss is ever excused.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class HitlessIT {
    private static final BoxSettings REKEYING = QUICK.withProtection("rekey-after: 1s");
    private static final Duration BRIEF_EXCEPTION = Duration.ofSeconds(2);
    private static final MacAddress BRIEF_TEST_SET = new MacAddress(0x0200_0000_0098L);
    private static final MacAddress LASTING_TEST_SET = new MacAddress(0x0200_0000_0099L);
    private static final int FORGERIES = 100;

    /** Fast enough that frames are under way on one path when the stream moves to the other. */
    private static final int FAST = 500;

    private final Lab lab = Lab.withManagementNetwork();
    private final Box a = lab.addBox("a", REKEYING);
    private final Box b = lab.addBox("b", REKEYING.withAlgorithm("ChaCha20-Poly1305"));
    private final Box c = lab.addBox("c", REKEYING);
    private final List<Box> all = List.of(a, b, c);

    @BeforeAll
    void protect() {
        assumeTrue(DataPath.usual() == DataPath.KERNEL, "the kernel path needs root");
        // A job that a shell has put in the background inherits SIGINT as ignored.
        all.forEach(box -> box.launchThrough("env", "--default-signal=INT"));
        lab.protect();
        Status status = status(a);
        assumeTrue(status.offload() || "true".equals(System.getenv("CI")), status.whyNoOffload());
        assertThat(status.offload()).as(status.whyNoOffload()).isTrue();
    }

    @AfterAll
    void close() {
        lab.close();
    }

    @Test
    @Order(1)
    void streamChangesPathBothWaysInOrder() {
        try (Traffic traffic = Traffic.among(all)) {
            traffic.publishGoose(FAST);
            awaitPathFromA("kernel");
            reload(a, REKEYING.withAlgorithm("AES-256-GCM"));
            awaitPathFromA("process");
            reload(a, REKEYING);
            awaitPathFromA("kernel");
            assertNoLoss(traffic, all);
        }
    }

    @Test
    @Order(2)
    void rulesAreReloadedUnderTraffic() throws IOException {
        BoxSettings ofB = b.settings();
        String admitPlain = "{from: bus, match: {ethertype: 0x88B8}}";
        losslessly(all, _ -> {
            reload(b, ofB.withBypass(admitPlain));
            reload(c, REKEYING.withBypass(admitPlain));
            reload(a, REKEYING.withBypass("{from: device, match: {ethertype: 0x88B8}}"));
            await(c, "get plain frames", status -> status.frames("bypassed-in") > SOME);

            reload(a, REKEYING);
            Await.until("sealed frames", () -> !Sealed.among(a.wire().take(1)).isEmpty());
            reload(b, ofB);
            reload(c, REKEYING);
        });
        a.busCable().closeTap();
    }

    @Test
    @Order(3)
    void frozenKilledOrTerminatedProcessesCostNoFrame() throws IOException {
        List<Box> both = List.of(a, b);
        losslessly(all, traffic -> {
            both.forEach(box -> box.daemon().signal("STOP"));
            traffic.advance(SOME);
            both.forEach(box -> box.daemon().signal("CONT"));
            awaitRekeys(both);

            both.forEach(box -> box.daemon().kill());
            traffic.advance(SOME);
            start(both);

            both.forEach(box -> box.daemon().signal("TERM"));
            both.forEach(box -> assertThat(box.daemon().awaitExit()).isZero());
            traffic.advance(SOME);
            List<String> older = b.kernelPrograms();
            b.outdateKernelProgram();
            start(both);
            assertThat(b.kernelPrograms()).hasSize(2).doesNotContainAnyElementsOf(older);
        });
    }

    @Test
    @Order(4)
    void withNoProcessNothingFalseGetsInAndAPublisherMayRestart() throws IOException {
        long limitMillis =
                status(c).json().requiredAt("/peers/0/delayLimitMillis").asLong();
        allow(LASTING_TEST_SET, Duration.ofHours(1));
        allow(BRIEF_TEST_SET, BRIEF_EXCEPTION);
        c.daemon().kill();
        List<byte[]> withheld = List.of(withholdFromC(a), withholdFromC(b));
        assertThat(c.command("status").attempt())
                .matches(result -> result.exitCode() == 1 && result.output().startsWith("forwarding, no process"));
        Await.pause(Duration.ofMillis(Math.max(BRIEF_EXCEPTION.toMillis(), 2 * limitMillis)));

        Tap device = c.device();
        device.recordOnly(_ -> true);
        device.take();
        withheld.forEach(c.wire()::send);
        c.wire().send(goose(BRIEF_TEST_SET));
        c.wire().send(goose(LASTING_TEST_SET));
        assertThat(device.take(1)).containsExactly(goose(LASTING_TEST_SET));

        losslessly(all, traffic -> {
            List<byte[]> recorded =
                    Stream.of(a, b).flatMap(box -> overhear(box).stream()).toList();
            recorded.forEach(c.wire()::send);
            for (Box publisher : List.of(a, b)) {
                try (Forger forger = new Forger(publisher, c)) {
                    forger.send(FORGERIES);
                }
            }
            awaitAlarm(b, "peer-unreachable");

            a.daemon().kill();
            a.daemon().start();
            a.daemon().awaitLog("the data path is warm");
            // By then it has stopped waiting for c, and must still not move to a key that c lacks.
            awaitAlarm(a, "rekey-overdue");
            traffic.advance(SOME);

            c.daemon().start();
            c.daemon().await("be ready", () -> {
                recorded.forEach(c.wire()::send);
                return c.daemon().log().contains(Box.READY_LINE);
            });
            awaitRekeys(all);
        });
        assertThat(status(c).dropped())
                .containsEntry("stale", (long) withheld.size())
                .containsEntry("bad-tag", 2L * FORGERIES)
                .containsKey("replay");
    }

    @Test
    @Order(5)
    void onlyUnloadCtrlCAndRevocationRemoveTheProgram() throws IOException {
        losslessly(all, _ -> {
            List<String> programs = a.kernelPrograms();
            Parallel.forEach(List.of("run", "unload"), command -> {
                Invocation.Result second = a.command(command).attempt();
                assertThat(second.exitCode()).isOne();
                assertThat(second.errors()).contains("in use");
            });
            assertThat(a.kernelPrograms()).hasSize(2).isEqualTo(programs);
        });
        all.forEach(box -> assertThat(box.host().pins()).isNotEmpty());

        a.daemon().kill();
        b.daemon().signal("INT");
        lab.authority().revoke("c");
        assertThat(a.command("unload").output()).contains("unloaded");
        assertThat(b.daemon().awaitExit()).isZero();
        c.daemon().awaitLog("the kernel path is unloaded");

        for (Box box : all) {
            assertThat(box.kernelPrograms()).as(box.name()).isEmpty();
            assertThat(box.host().pins()).as(box.name()).isEmpty();
        }
    }

    private void start(List<Box> boxes) {
        boxes.forEach(box -> box.daemon().start());
        boxes.forEach(box -> box.daemon().awaitLog("adopted the kernel path"));
        boxes.forEach(Observed::awaitReady);
        awaitRekeys(boxes);
    }

    private static void awaitRekeys(List<Box> boxes) {
        List<Long> before = boxes.stream().map(box -> status(box).rekeys()).toList();
        boxes.forEach(box -> await(box, "rekey", status -> status.rekeys() > before.get(boxes.indexOf(box))));
    }

    private void awaitPathFromA(String path) {
        Predicate<Status> taken = status -> status.json()
                .required("flows")
                .valueStream()
                .anyMatch(flow -> flow.required("source")
                                .asText()
                                .equals(a.devices().getFirst().toString())
                        && flow.required("path").asText().equals(path));
        all.forEach(box -> await(box, "carry a's stream in the " + path, taken));
    }

    private void allow(MacAddress source, Duration time) {
        ask(c, AllowRequest.open(Map.of("src-mac", source.toString(), "for", time.toSeconds() + "s")));
    }

    /** A genuine envelope that c has never seen. */
    private byte[] withholdFromC(Box publisher) {
        Tap wire = publisher.wire();
        publisher.busCable().block();
        publisher.device().send(goose(publisher.devices().getFirst()));
        byte[] envelope = wire.take(1).getFirst();
        publisher.busCable().mend();
        publisher.busCable().closeTap();
        return envelope;
    }

    private static List<byte[]> overhear(Box publisher) {
        List<byte[]> envelopes = publisher.wire().take(SOME);
        publisher.busCable().closeTap();
        return envelopes;
    }

    private static void reload(Box box, BoxSettings settings) {
        box.configure(settings);
        ask(box, AdminSocket.RELOAD);
    }

    private static void ask(Box box, String request) {
        var reply = AdminSocket.ask(box.state(), request);
        assertThat(reply.status()).as(reply.err()).isZero();
    }

    private static byte[] goose(MacAddress source) {
        var address = new StreamAddress(new MacAddress(0x010C_CD01_0100L), source, StreamAddress.PRIORITY_TAG, 0x100);
        var block = new Goose.ControlBlock(address, "TEST/LLN0$GO$gcb", "LLN0$Trip", "test", 1);
        return new Goose(block, 2000, Instant.EPOCH, 1, 0, List.of(true)).encode();
    }
}
