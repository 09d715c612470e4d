package org.cep.system.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.cep.system.faults.Observed.QUICK;
import static org.cep.system.faults.Observed.SOME;
import static org.cep.system.faults.Observed.awaitAlarm;
import static org.cep.system.faults.Observed.awaitCalm;
import static org.cep.system.faults.Observed.awaitDrops;
import static org.cep.system.faults.Observed.awaitReady;
import static org.cep.system.faults.Observed.losslessly;
import static org.cep.system.faults.Observed.status;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.BoxSettings;
import org.cep.bench.lab.DataPath;
import org.cep.bench.lab.Invocation;
import org.cep.bench.lab.Lab;
import org.cep.bench.lab.Status;
import org.cep.bench.soak.Forger;
import org.cep.bench.soak.IdleCep;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** What can be done to one running CEP: signals, new files, forgeries, a stalled thread and a failing host. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ProcessIT {
    private static final BoxSettings ROOMY = onCores(4).withPath(DataPath.PCAP4J);
    private static final int BURST = 2000;
    private static final int BURSTS = 25;
    private static final String BEHIND_A_FULL_PIPE =
            "mkfifo \"$0\"; exec 1<>\"$0\" 2>/dev/null; dd if=/dev/zero of=\"$0\" bs=4096 oflag=nonblock; exec \"$@\" 2>&1";

    private final Lab lab = Lab.withManagementNetwork();
    private final Box box = lab.addBox("box", ROOMY);
    private final Box peer = lab.addBox("peer", onCores(2));
    private final List<Box> both = List.of(box, peer);

    @BeforeAll
    void protect() {
        lab.protect();
    }

    @AfterAll
    void close() {
        lab.close();
    }

    @Test
    void reloadChangesAlgorithmsAndRulesWithNoFrameLost() throws IOException {
        losslessly(both, _ -> {
            box.configure(ROOMY.withAlgorithm("AES-256-GCM"));
            box.daemon().signal("HUP");
            awaitOnTheBus(
                    "be encrypted", frames -> Sealed.among(frames).stream().anyMatch(seen -> !seen.readable()));

            reload(box, ROOMY.withAlgorithm("ML-DSA-44"));
            awaitOnTheBus("be signed", frames -> frames.stream().anyMatch(frame -> frame.length > 1000));

            reload(box, ROOMY);
            awaitOnTheBus("be readable", frames -> Sealed.among(frames).stream().anyMatch(Sealed::readable));

            BoxSettings original = peer.settings();
            reload(peer, original.withBypass("{from: bus, match: {ethertype: 0x88B8}}"));
            reload(box, ROOMY.withBypass("{from: device, match: {ethertype: 0x88B8}}"));
            awaitOnTheBus(
                    "be plain",
                    frames -> !frames.isEmpty() && Sealed.among(frames).isEmpty());

            reload(box, ROOMY);
            awaitOnTheBus("be sealed", frames -> !Sealed.among(frames).isEmpty());
            reload(peer, original);
        });
    }

    @Test
    void badFileLeavesTheOldOneInForce() throws IOException {
        losslessly(both, traffic -> {
            box.configure(ROOMY.withBypass("{action: drop, match: {ethertype: 0x88B8}}")
                    .withBypass("{preset: ptpp}"));
            box.daemon().signal("HUP");
            awaitAlarm(box, "config-refused");
            Invocation.Result refusal = box.command("reload").attempt();
            assertThat(refusal.exitCode()).isEqualTo(1);
            assertThat(refusal.errors()).contains("cep.yaml:", "ptpp");
            traffic.advance(SOME);

            reload(box, ROOMY);
            awaitCalm(box);
        });
    }

    /** Each burst fits a receive ring, and the next waits for it to drain, so that no speed is assumed. */
    @Test
    void forgedEnvelopesAreCountedAndCostNeitherFramesNorLogSpace() throws IOException {
        for (Box victim : both) {
            Status before = status(victim);
            long lines = victim.daemon().log().lines().count();
            long startNanos = System.nanoTime();
            losslessly(both, traffic -> {
                try (Forger forger = new Forger(victim.equals(box) ? peer : box, victim)) {
                    for (int i = 0; i < BURSTS; i++) {
                        forger.send(BURST);
                        traffic.advance(1);
                    }
                }
            });

            assertThat(status(victim).droppedSince(before)).isEqualTo(Map.of("bad-tag", (long) BURST * BURSTS));
            victim.daemon().awaitLog("as bad-tag");
            long seconds = Duration.ofNanos(System.nanoTime() - startNanos).toSeconds();
            assertThat(victim.daemon().log().lines().count() - lines).isLessThan(10 + seconds);
        }
    }

    @Test
    void sigtermEndsItCleanlyOnASilentLink() {
        for (Box each : both) {
            each.daemon().signal("TERM");
            assertThat(each.daemon().awaitExit()).isZero();
            assertThat(each.daemon().log()).contains("stopped by SIGTERM");
        }
        both.forEach(each -> each.daemon().start());
        both.forEach(Observed::awaitReady);
    }

    @Test
    void stalledDataThreadIsNamedAndEndsTheProcess() {
        Map<Box, String> threads = Map.of(box, "inbound", peer, "frames");
        List<Future<Void>> tracers = new ArrayList<>();
        threads.forEach((each, thread) -> tracers.add(freeze(each, thread)));
        Await.until("both processes to end", () -> tracers.stream().allMatch(Future::isDone));
        tracers.forEach(Await::result);

        threads.forEach((each, thread) -> {
            assertThat(each.daemon().awaitExit()).isEqualTo(1);
            assertThat(each.daemon().log()).contains("the " + thread + " thread has been stalled");
            each.daemon().start();
        });
        both.forEach(Observed::awaitReady);
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void fullDiskAndBlockedLogStopNeitherFramesNorARevocation() throws IOException {
        box.daemon().kill();
        Invocation.of(
                        "sh",
                        "-ec",
                        "cp -a \"$0\" \"$0.old\"; mount -t tmpfs -o size=256k,mode=700 none \"$0\"; cp -a \"$0.old/.\" \"$0\"",
                        box.state())
                .output();
        try {
            assertThatThrownBy(() -> Files.write(box.state().resolve("ballast"), new byte[1 << 20]))
                    .isInstanceOf(IOException.class);
            box.launchThrough(
                    "sh",
                    "-c",
                    BEHIND_A_FULL_PIPE,
                    box.host().folder().resolve("pipe").toString());
            box.daemon().start();
            awaitReady(box);

            losslessly(both, traffic -> {
                new IdleCep(lab).comeAndGo();
                awaitAlarm(box, "state-unwritable");
                traffic.advance(SOME);

                Status before = status(box);
                traffic.down(peer);
                peer.controlCable().block();
                lab.authority().revoke("peer");
                awaitDrops(box, before, "unknown-source", SOME);
            });

            Files.delete(box.state().resolve("ballast"));
            awaitCalm(box);
            box.daemon().signal("TERM");
            assertThat(box.daemon().awaitExit()).isZero();
        } finally {
            Invocation.of("umount", "--lazy", box.state()).output();
        }
    }

    /** The count decides whether each direction has its own thread. */
    private static BoxSettings onCores(int cores) {
        return QUICK.withJavaOptions(QUICK.javaOptions() + " -XX:ActiveProcessorCount=" + cores);
    }

    private static Future<Void> freeze(Box box, String thread) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        Thread.ofPlatform().daemon().start(() -> {
            try {
                FrozenThread.holdUntilExit(box.daemon().pid(), thread);
                done.complete(null);
            } catch (Throwable failure) {
                done.completeExceptionally(failure);
            }
        });
        return done;
    }

    private static void reload(Box box, BoxSettings settings) {
        box.configure(settings);
        box.command("reload").output();
    }

    private void awaitOnTheBus(String state, Predicate<List<byte[]>> shown) {
        box.wire().take();
        Await.until("frames to " + state, () -> shown.test(box.wire().take(SOME)));
    }
}
