package org.cep.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.cep.appliance.port.Capture;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.BoxSettings;
import org.cep.bench.lab.Invocation;
import org.cep.bench.lab.Lab;
import org.cep.bench.soak.Traffic;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A loaded bus of three CEPs changes its central rules, every algorithm and every long-term key that it has. */
class AgilityIT {
    private static final BoxSettings AGILE = Observed.QUICK
            .withAlgorithm("[HMAC-SHA256, AES-256-GCM]")
            .withProtection("kem: [ML-KEM-768, HQC-192]")
            .withProtection("identity: [ML-DSA-65, ML-DSA-87]");

    private static final String LAPTOP = "laptop (central: group pair)";

    @AutoClose
    private final Lab lab = Lab.open();

    private final Box a = lab.addBox("a", AGILE);
    private final Box b = lab.addBox("b", AGILE.withCapture(Capture.AF_PACKET));
    private final Box c = lab.addBox("c", AGILE.withCapture(Capture.AF_PACKET));
    private final List<Box> all = List.of(a, b, c);

    @Test
    void busMovesToHqcAndAesGcmAndNewKeysAndLosesNothing() throws IOException {
        Files.writeString(
                lab.authority().state().resolve("authority.yaml"),
                "snmp: {listen: '127.0.0.1:161'}\n",
                StandardOpenOption.APPEND);
        lab.protect();
        Observed.losslessly(all, traffic -> {
            assertThat(authority("algorithms", "--withdraw", "ML-KEM-768,HMAC-SHA256"))
                    .contains("No CEP is stranded");
            awaitEverywhere("peers", "kem", "HQC-192");
            awaitEverywhere("keys", "algorithm", "AES-256-GCM");

            Invocation.Result stranding = lab.authority()
                    .command("algorithms", "--withdraw", "HQC-192")
                    .attempt();
            assertThat(stranding.exitCode()).isOne();
            assertThat(stranding.errors()).contains("Stranded: b has no other choice in protection.kem");

            authority("rotate-key", "--identity", "SLH-DSA-SHA2-128f");
            assertThat(a.command("rotate-key").output()).contains("is in use");
            authority("algorithms", "--withdraw", "ML-DSA-65");
            awaitEverywhere("peers", "identity", "ML-DSA-87");
            all.forEach(Observed::awaitCalm);

            followCentralRules(traffic);
            assertThat(authority("identify", "b")).contains("has proved");
            readBySnmp();
            traffic.advance(Observed.SOME);
        });
    }

    /** The user is made while the agent runs. The authority's restart has been an alarm, and so a trap. */
    private void readBySnmp() {
        List<String[]> user = authority("snmp-user", "scada")
                .lines()
                .map(line -> line.split(" +"))
                .toList();
        Invocation walk = lab.authority()
                .host()
                .command(
                        "snmpwalk",
                        "-v3",
                        "-l",
                        "authPriv",
                        "-u",
                        "scada",
                        "-a",
                        "SHA-256",
                        "-A",
                        user.get(2)[2],
                        "-x",
                        "AES",
                        "-X",
                        user.get(3)[2],
                        "-Onq",
                        "127.0.0.1",
                        "1.3.6.1.4.1.32473.61850.1.1");
        Await.until(
                "three CEPs and a trap", () -> walk.attempt().output().matches("(?s).*\\.5\\.0 3\n.*\\.8\\.0 [1-9].*"));
    }

    /** The CEP b restarts meanwhile, while the authority is down. */
    private void followCentralRules(Traffic traffic) throws IOException {
        Path file = Files.writeString(lab.authority().host().folder().resolve("rules.yaml"), """
        protection: {max-delay: 30s}
        groups:
          - name: pair
            ceps: [a, b]
            bypass: [{name: laptop, match: {ethertype: 0x88b6}}]
        """);
        assertThat(authority("rules", "apply", file)).contains("a, b:", "+ rule " + LAPTOP);
        Observed.await(
                a,
                "follow the rules",
                status ->
                        status.json().required("rules").findValuesAsText("name").contains(LAPTOP));
        Await.until("b to store the rules", () -> Files.exists(b.state().resolve("central-rules.yaml")));
        Observed.await(
                c,
                "follow the rules",
                status -> status.json()
                        .required("protection")
                        .findValuesAsText("value")
                        .contains("30000ms"));

        lab.authority().daemon().kill();
        Observed.restart(b, traffic);
        byte[] frame = Arrays.copyOf(HexFormat.of().parseHex("ffffffffffff" + "020000000099" + "88b6"), 60);
        a.device().send(frame);
        Observed.await(b, "bypass the frame", status -> status.frames("bypassed-in") == 1);
        assertThat(b.command("status").attempt().output())
                .contains(LAPTOP)
                .containsPattern("max-delay +central: bus +30000ms");
        lab.authority().daemon().start();
        lab.authority().awaitListening();

        Await.until(
                "the rule's use to be known",
                () -> lab.authority()
                        .command("rules", "revert", "--dry-run")
                        .attempt()
                        .errors()
                        .contains("Loss: at a, b, the rule " + LAPTOP + " has been passing frames"));
        authority("rules", "revert", "--yes");
        Observed.await(
                b,
                "give the rules up",
                status -> status.json().required("centralRules").asText().equals("none"));
    }

    private String authority(Object... words) {
        return lab.authority().command(words).output();
    }

    private void awaitEverywhere(String list, String field, String value) {
        for (Box box : all) {
            Observed.await(
                    box,
                    "have " + value,
                    status -> status.json()
                            .required(list)
                            .valueStream()
                            .allMatch(item -> item.required(field).asText().equals(value)));
        }
    }
}
