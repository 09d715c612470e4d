package org.cep.system.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cep.system.faults.Observed.QUICK;
import static org.cep.system.faults.Observed.await;
import static org.cep.system.faults.Observed.losslessly;
import static org.cep.system.faults.Observed.peers;
import static org.cep.system.faults.Observed.revive;
import static org.cep.system.faults.Observed.serial;
import static org.cep.system.faults.Observed.status;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.Invocation;
import org.cep.bench.lab.Lab;
import org.cep.bench.lab.Status;
import org.cep.bench.lab.Tap;
import org.cep.bench.soak.IdleCep;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A CEP is killed again and again with a false wall clock, while its peer keeps one key throughout. */
class CrashIT {
    private static final long SEED = 61850;
    private static final int HALF_A_DIRECTORY = 2000;

    /** Only signed handshake messages are this long. */
    private static final int HANDSHAKE_SEGMENT = 1000;

    private final Lab lab = Lab.withManagementNetwork();
    private final Random random = new Random(SEED);
    private final Box victim =
            lab.addBox("victim", QUICK.withAlgorithm("AES-256-GCM").withProtection("rekey-after: 1s"));
    private final Box peer = lab.addBox("peer", QUICK);
    private final Path clock = victim.host().folder().resolve("clock");

    @AfterEach
    void close() {
        lab.close();
    }

    @Test
    void killedCepReturnsWholeRepeatsNoNonceAndRefusesOldFrames() throws IOException {
        setClock("1970-01-01 00:00:01");
        victim.launchThrough(
                "env",
                "LD_PRELOAD=/usr/$LIB/faketime/libfaketimeMT.so.1",
                "TZ=UTC",
                "FAKETIME_TIMESTAMP_FILE=" + clock,
                "FAKETIME_CACHE_DURATION=1",
                "FAKETIME_DONT_FAKE_MONOTONIC=1",
                "FAKETIME_FORCE_MONOTONIC_FIX=0");
        lab.protect();
        assertThat(victim.daemon().log()).as("the log under libfaketime").startsWith("1970-");
        Tap fromVictim = victim.wire();
        Tap fromPeer = peer.wire();
        List<Sealed> sealedByVictim = new ArrayList<>();

        losslessly(List.of(victim, peer), traffic -> {
            rekeyAt("2100-01-01 00:00:00");
            rekeyAt("1970-01-01 00:00:01");

            traffic.down(victim);
            killWhileWritingTheDirectory();
            for (int round = 0; round < 2; round++) {
                killWhileStarting();
                killInAHandshake(1 + 6 * round + random.nextInt(6));
            }
            // With no authority, the CEP has only its own files to start from.
            lab.authority().daemon().kill();
            List<Sealed> sealedByPeer = Sealed.among(fromPeer.take());
            sealedByVictim.addAll(Sealed.among(fromVictim.take()));
            victim.cutPower();
            revive(victim, traffic);

            assertThat(serial(status(victim))).isEqualTo(serial(status(peer)));
            replay(sealedByPeer, victim);
            replay(sealedByVictim, peer);
        });

        sealedByVictim.addAll(Sealed.among(fromVictim.take()));
        assertThat(sealedByVictim.stream().map(Sealed::keyId).distinct()).hasSizeGreaterThan(3);
        assertThat(sealedByVictim.stream().map(Sealed::nonce)).doesNotHaveDuplicates();
    }

    private void setClock(String time) throws IOException {
        Path next = Files.writeString(clock.resolveSibling("clock.new"), "@" + time + "\n");
        Files.move(next, clock, StandardCopyOption.ATOMIC_MOVE);
    }

    private void rekeyAt(String time) throws IOException {
        setClock(time);
        victim.daemon().await("see the clock at " + time, () -> {
            victim.command("reload").output();
            return victim.daemon().log().lines().toList().getLast().startsWith(time.substring(0, 5));
        });
        long before = status(victim).rekeys();
        await(victim, "rekey", status -> status.rekeys() > before);
    }

    /** A limit on the size of files holds the write half done for as long as the kill takes. */
    private void killWhileWritingTheDirectory() {
        Invocation.of("prlimit", "--pid", victim.daemon().pid(), "--fsize=" + HALF_A_DIRECTORY)
                .output();
        new IdleCep(lab).comeAndGo();
        Path draft = victim.state().resolve("directory.new");
        victim.daemon().await("write half a directory", () -> draft.toFile().length() == HALF_A_DIRECTORY);
        victim.daemon().kill();
        await(peer, "forget the visitor", status -> peers(status).equals(List.of("victim")));
    }

    private void killWhileStarting() {
        victim.daemon().start();
        Await.pause(Duration.ofMillis(random.nextInt(900)));
        victim.daemon().requireAlive();
        victim.daemon().kill();
    }

    private void killInAHandshake(int segments) {
        victim.daemon().start();
        ProcessHandle process = ProcessHandle.of(victim.daemon().pid()).orElseThrow();
        AtomicInteger left = new AtomicInteger(segments);
        victim.controlCable().tap().listen((_, length, _) -> {
            if (length > HANDSHAKE_SEGMENT && left.decrementAndGet() == 0) {
                process.destroyForcibly();
            }
        });
        assertThat(victim.daemon().awaitExit()).as(victim.daemon().log()).isEqualTo(128 + 9);
        victim.controlCable().closeTap();
    }

    /** The latest ones include frames that the subscriber never saw. Had it delivered any, its flow would show it. */
    private static void replay(List<Sealed> recorded, Box subscriber) {
        List<Sealed> latest = recorded.subList(Math.max(0, recorded.size() - 1000), recorded.size());
        assertThat(latest).isNotEmpty();
        Status before = status(subscriber);
        latest.forEach(seen -> subscriber.wire().send(seen.frame().array()));
        await(subscriber, "refuse every old frame", status -> {
            Map<String, Long> dropped = status.droppedSince(before);
            // A frame from before its key's grant has no tag for the subscriber, and one that overtook the grant is
            // old.
            return Stream.of("replay", "no-key", "not-subscribed", "stale", "out-of-order")
                            .mapToLong(reason -> dropped.getOrDefault(reason, 0L))
                            .sum()
                    >= latest.size();
        });
    }
}
