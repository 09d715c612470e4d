package org.cep.system.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.cep.system.faults.Observed.QUICK;
import static org.cep.system.faults.Observed.await;
import static org.cep.system.faults.Observed.awaitReady;
import static org.cep.system.faults.Observed.losslessly;
import static org.cep.system.faults.Observed.peers;
import static org.cep.system.faults.Observed.serial;
import static org.cep.system.faults.Observed.status;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.cep.bench.lab.Authority;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.Daemon;
import org.cep.bench.lab.Invocation;
import org.cep.bench.lab.Lab;
import org.cep.core.frame.MacAddress;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The authority's store through crashes, backups and restores. */
class AuthorityIT {
    private static final long SEED = 62351;

    private final Lab lab = Lab.withManagementNetwork();
    private final Authority authority = lab.authority();

    @AfterEach
    void close() {
        lab.close();
    }

    @Test
    void killedAuthorityLosesNothingThatItAcknowledged() throws IOException {
        Random random = new Random(SEED);
        Box box = lab.addBox("box", QUICK);
        Map<String, String> acknowledged = new TreeMap<>();
        for (int round = 0; round < 2; round++) {
            String name = "unit-" + round;
            authority.awaitListening();
            String token = authority.invite(name, List.of(new MacAddress(0x0200_0000_0100L + round)));
            acknowledged.put(name, "enrolled");

            // It dies as it sends a seeded segment of its answers: before the binding is stored, or after.
            ProcessHandle server = ProcessHandle.of(authority.daemon().pid()).orElseThrow();
            AtomicInteger segments = new AtomicInteger(1 + 5 * round + random.nextInt(3));
            authority.controlCable().tap().listen((_, length, _) -> {
                if (length > 1000 && segments.decrementAndGet() == 0) {
                    server.destroyForcibly();
                }
            });
            Invocation enrol = box.command("enroll", token, "--replace");
            boolean enrolled = enrol.attempt().exitCode() == 0;
            authority.controlCable().closeTap();
            crash();
            if (!enrolled) {
                box.enroll(token, "--replace");
                crash();
            }

            assertThat(states()).containsAllEntriesOf(acknowledged);

            if (round == 0) {
                interrupt(random, "revoke", name);
                if (!states().getOrDefault(name, "").equals("revoked")) {
                    authority.revoke(name);
                }
                acknowledged.put(name, "revoked");
            }
        }
        interrupt(random, "invite", "perhaps", "--device", "02:00:00:00:02:00");
        authority.invite("last", box.devices());
        acknowledged.put("last", "invited");
        crash();

        assertThat(states()).containsAllEntriesOf(acknowledged);
        box.daemon().start();
        awaitReady(box);
        assertThat(peers(status(box))).isEmpty();
    }

    @Test
    void restoreUndoesNothingAndTheCepsTeachARebuiltAuthority() throws IOException {
        Box old = lab.addBox("old", QUICK);
        Box gone = lab.addBox("gone", QUICK);
        authority.awaitListening();
        List.of(old, gone).forEach(box -> box.enroll(authority.invite(box.name(), box.devices())));
        old.daemon().start();
        Path backup = authority.host().folder().resolve("backup");
        authority.command("backup", backup).output();
        authority.revoke("gone");
        Box young = lab.addBox("young", QUICK);
        lab.protect();
        awaitReady(old);
        long serial = serial(status(old));
        Map<String, String> truth = Map.of("old", "enrolled", "gone", "revoked", "young", "enrolled");

        losslessly(List.of(old, young), _ -> {
            assertThat(authority.command("restore", backup).output()).contains("gone was revoked after the backup");
            assertThat(states()).isEqualTo(truth);

            authority.daemon().kill();
            Invocation.of("rm", "-r", authority.state()).output();
            Invocation.Result rebuilt = authority.command("restore", backup).attempt();
            assertThat(rebuilt.exitCode()).isZero();
            assertThat(rebuilt.errors()).contains("revoked after the backup");
            assertThat(states()).isEqualTo(Map.of("old", "enrolled", "gone", "enrolled"));

            authority.daemon().start();
            authority.daemon().awaitLog("gone had been revoked");
            assertThat(states()).isEqualTo(truth);
            for (Box box : List.of(old, young)) {
                await(box, "take the merged directory", status -> serial(status) > serial && status.ready());
                assertThat(peers(status(box))).hasSize(1).doesNotContain("gone");
            }
        });
    }

    @Test
    void fullDiskIsNamedAndLosesNothing() throws IOException {
        authority.awaitListening();
        authority.invite("before", List.of(new MacAddress(0x0200_0000_0100L)));
        authority.daemon().kill();
        Path state = authority.state();
        Invocation.of(
                        "sh",
                        "-ec",
                        "cp -a \"$0\" \"$0.old\"; mount -t tmpfs -o size=1m,mode=700 none \"$0\"; cp -a \"$0.old/.\" \"$0\"",
                        state)
                .output();
        try {
            authority.daemon().start();
            authority.awaitListening();
            assertThatThrownBy(() -> Files.write(state.resolve("ballast"), new byte[2 << 20]))
                    .isInstanceOf(IOException.class);

            Invocation.Result refused = authority
                    .command("import-scl", Path.of(System.getProperty("cep.root"), "config/three-bays.scd"))
                    .attempt();
            assertThat(refused.exitCode()).isOne();
            assertThat(refused.errors()).hasLineCount(1).contains("authority.db", "disk is full");
            assertThat(authority.daemon().alive()).isTrue();

            Files.delete(state.resolve("ballast"));
            authority.invite("after", List.of(new MacAddress(0x0200_0000_0101L)));
            assertThat(states()).isEqualTo(Map.of("before", "invited", "after", "invited"));
        } finally {
            authority.daemon().kill();
            Invocation.of("umount", state).output();
        }
    }

    private void crash() {
        authority.daemon().kill();
        authority.daemon().start();
        authority.awaitListening();
    }

    /** Kills a command, and the server with it, at a seeded moment after the command has opened the database. */
    private void interrupt(Random random, Object... words) {
        Daemon command = authority.host().daemon("the command", () -> authority.command(words));
        command.start();
        Invocation files = Invocation.of("ls", "-l", "/proc/" + command.pid() + "/fd");
        Await.until(
                "the database",
                () -> !command.alive() || files.attempt().output().contains(".db"));
        Await.pause(Duration.ofMillis(random.nextInt(100)));
        command.kill();
        crash();
    }

    private Map<String, String> states() throws IOException {
        return new ObjectMapper()
                .readTree(authority.command("list", "--json").output())
                .required("ceps")
                .valueStream()
                .collect(Collectors.toMap(
                        cep -> cep.required("name").asText(),
                        cep -> cep.required("state").asText()));
    }
}
