package org.cep.system.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cep.system.faults.Observed.QUICK;
import static org.cep.system.faults.Observed.SOME;
import static org.cep.system.faults.Observed.await;
import static org.cep.system.faults.Observed.awaitAlarm;
import static org.cep.system.faults.Observed.awaitDrops;
import static org.cep.system.faults.Observed.losslessly;
import static org.cep.system.faults.Observed.peers;
import static org.cep.system.faults.Observed.status;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.cep.bench.lab.Authority;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.Daemon;
import org.cep.bench.lab.Host;
import org.cep.bench.lab.Invocation;
import org.cep.bench.lab.Lab;
import org.cep.bench.lab.Parallel;
import org.cep.bench.lab.Status;
import org.cep.bench.soak.Traffic;
import org.cep.system.Procedure;
import org.cep.system.faults.Observed;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Upgrades a station that runs release 0.1.0 as the changelog says, while its streams flow. */
class UpgradeIT {
    private static final Path RELEASE = Path.of(System.getProperty("cep.root", "."), "bench/target/release-0.1.0");

    /** The stream from a. The others stay outside the policy. */
    private static final String POLICY = """
            version: 1
            streams:
              - {name: trip, type: goose, mac: '01:0c:cd:01:00:00', appid: 0x0001, publisher: a, subscribers: [b, c],
                 pairwise: true, algorithm: ChaCha20-Poly1305}
            """;

    private final Procedure changelog = new Procedure("CHANGELOG.md", "Upgrading a running station from 0.1.0");

    @AutoClose
    private final Lab lab = Lab.ofRelease(RELEASE);

    private final Authority authority = lab.authority();
    private final Box a = lab.addBox("a", QUICK);
    private final Box b = lab.addBox("b", QUICK.withAlgorithm("AES-256-GCM"));
    private final Box c = lab.addBox("c", QUICK.withBypass("{preset: ptp, kernel: true}"));
    private final Box gone = lab.addBox("gone", QUICK);
    private final List<Box> all = List.of(a, b, c);

    @BeforeAll
    static void requireTheRelease() {
        assumeTrue(Files.isDirectory(RELEASE), "bench/src/test/sh/release-0.1.0 has not built the old programs");
    }

    @Test
    void changelogLeadsToWireVersion2AndEachDeviceLosesOnlyItsOwnRestart() throws IOException {
        startTheOldStation();
        JsonNode enrolled = enrolments();

        losslessly(all, traffic -> {
            step(1, all);
            awaitSteady(traffic, "monitor", "sealed");
            all.forEach(box -> assertThat(status(box).alarms()).doesNotContain("change-pending"));

            upgrade(a, traffic);
            requireNamedAsOld();
            upgrade(b, traffic);
            await(
                    a,
                    "have keys with b, though the authority is old",
                    status -> peer(status, "b").required("receiving").asBoolean());
            step(3, List.of());
            traffic.advance(SOME);
            assertThat(c.host().run("nft", "list", "tables")).contains("table netdev cep-");
            upgrade(c, traffic);
            assertThat(c.host().run("nft", "list", "tables")).isEmpty();

            all.forEach(Observed::awaitCalm);
            assertThat(step(4, all)).contains(": ready", "authority connected").doesNotContain("wire");
            step(5, all);
            awaitSteady(traffic, "permissive", "plain-in");
            step(6, List.of());
            awaitSteady(traffic, "enforce", "plain-out");
            requireRevokedCepOut();
        });

        assertThat(changelog.neverPerformed()).isEmpty();
        assertThat(enrolments()).isEqualTo(enrolled);
        assertThat(status(a).json().at("/streams/0/treatment").asText()).isEqualTo("sealed with ChaCha20-Poly1305");
        assertThat(authority.command("audit", "--verify").attempt().exitCode()).isZero();
    }

    private void startTheOldStation() throws IOException {
        authority.awaitListening();
        Parallel.forEach(lab.boxes(), box -> box.enroll(authority.invite(box.name(), box.devices())));
        authority.revoke("gone");
        Path policy = Files.writeString(authority.host().folder().resolve("policy.yaml"), POLICY);
        authority.command("policy", "apply", "--yes", policy).output();
        all.forEach(box -> box.daemon().start());
        all.forEach(Observed::awaitReady);
    }

    private void upgrade(Box box, Traffic traffic) {
        traffic.down(box);
        step(2, List.of(box));
        traffic.up(box);
        traffic.advance(SOME);
    }

    private void requireNamedAsOld() {
        await(
                a,
                "name two peers and the authority",
                status ->
                        status.alarms().stream().filter("wire-version"::equals).count() == 3);
        Status status = status(a);
        assertThat(status.json().required("authorityWireVersion").asInt()).isOne();
        assertThat(status.json().required("peers").findValuesAsText("wireVersion"))
                .containsExactly("1", "1");
        assertThat(status.alarms()).doesNotContain("peer-unreachable", "authority-unreachable");
        assertThat(a.command("status").attempt().output())
                .contains("authority not connected (wire version 1)")
                .containsPattern("wire-version +the authority at .*wire version 1")
                .containsPattern("wire-version +b at .*wire version 1")
                .containsPattern("\nb +\\S+ +no: wire version 1");
        awaitAlarm(b, "peer-unreachable");
    }

    /** It was off when it was revoked, and comes back on the new programs with a directory that still has it. */
    private void requireRevokedCepOut() {
        gone.host().upgrade();
        gone.daemon().start();
        gone.daemon().awaitLog("this CEP was revoked");
        assertThat(status(gone).json().required("keys").findValuesAsText("own")).doesNotContain("false");
        all.forEach(box -> assertThat(peers(status(box))).hasSize(2).doesNotContain("gone"));

        Status before = status(a);
        String header = "ffffffffffff" + gone.devices().getFirst().toString().replace(":", "") + "88b6";
        gone.device().send(Arrays.copyOf(HexFormat.of().parseHex(header), 60));
        awaitDrops(a, before, "unknown-source", 1);
        gone.daemon().kill();
    }

    /** Until every CEP is in this stage, and a stretch of traffic leaves this count of frames as it was. */
    private void awaitSteady(Traffic traffic, String stage, String count) {
        all.forEach(box -> await(
                box,
                "be in " + stage,
                status -> status.json().required("stage").asText().equals(stage)));
        Await.until("the count of " + count + " frames to stand still", () -> {
            List<Long> before =
                    all.stream().map(box -> status(box).frames(count)).toList();
            traffic.advance(SOME);
            return all.stream().map(box -> status(box).frames(count)).toList().equals(before);
        });
    }

    /** Runs a step's commands, those for a CEP on each of these, and returns what they printed. */
    private String step(int step, List<Box> boxes) {
        Queue<String> printed = new ConcurrentLinkedQueue<>();
        changelog.perform(step, line -> {
            if (line.command().startsWith("sudo apt install ./cep-authority_")) {
                install(authority.host(), authority.daemon(), "serving on");
            } else if (line.command().startsWith("sudo apt install ./cep_")) {
                boxes.forEach(box -> install(box.host(), box.daemon(), "the data path is warm"));
            } else if (line.onAuthority()) {
                printed.add(invocation(line, authority.host(), a).output());
            } else {
                Parallel.forEach(boxes, box -> {
                    // It exits 1 while some peer is on the other wire version.
                    Invocation.Result result = invocation(line, box.host(), box).attempt();
                    assertThat(result.output()).as(result.errors()).startsWith(box.name() + " on bus default");
                    printed.add(result.output());
                });
            }
        });
        return String.join("\n", printed);
    }

    /** What a package does: it replaces the programs, and restarts the service. */
    private static void install(Host host, Daemon service, String started) {
        host.upgrade();
        service.signal("TERM");
        assertThat(service.awaitExit()).isZero();
        service.start();
        service.awaitLog(started);
    }

    private Invocation invocation(Procedure.Line line, Host host, Box box) {
        Map<String, Object> here = Map.of(
                "/etc/cep/$NAME.yaml", box.config(),
                "/var/lib/cep-authority", authority.state(),
                "before-upgrade.backup", host.folder().resolve("backup"));
        String[] words = line.command().split(" ", -1);
        return host.product(words[0], "")
                .with(Stream.of(words)
                        .skip(1)
                        .map(word -> here.getOrDefault(word, word))
                        .toArray());
    }

    /** What the authority holds of each CEP, in the fields that both releases print. */
    private JsonNode enrolments() throws IOException {
        JsonNode ceps = new ObjectMapper()
                .readTree(authority.command("list", "--json").output())
                .required("ceps");
        assertThat(ceps.findValuesAsText("state"))
                .containsExactlyInAnyOrder("enrolled", "enrolled", "enrolled", "revoked");
        ceps.forEach(
                cep -> ((ObjectNode) cep).retain("name", "bus", "state", "devices", "ieds", "stage", "fingerprint"));
        return ceps;
    }

    private static JsonNode peer(Status status, String name) {
        return status.json().required("peers").get(peers(status).indexOf(name));
    }
}
