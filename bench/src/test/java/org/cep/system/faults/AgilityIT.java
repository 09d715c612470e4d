package org.cep.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.cep.appliance.port.Capture;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.BoxSettings;
import org.cep.bench.lab.Invocation;
import org.cep.bench.lab.Lab;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A loaded bus of three CEPs changes every algorithm and every long-term key that it has. */
class AgilityIT {
    private static final BoxSettings AGILE = Observed.QUICK
            .withAlgorithm("[HMAC-SHA256, AES-256-GCM]")
            .withProtection("kem: [ML-KEM-768, HQC-192]")
            .withProtection("identity: [ML-DSA-65, ML-DSA-87]");

    @AutoClose
    private final Lab lab = Lab.open();

    private final Box a = lab.addBox("a", AGILE);
    private final Box b = lab.addBox("b", AGILE.withCapture(Capture.AF_PACKET));
    private final Box c = lab.addBox("c", AGILE.withCapture(Capture.AF_PACKET));
    private final List<Box> all = List.of(a, b, c);

    @Test
    void busMovesToHqcAndAesGcmAndNewKeysAndLosesNothing() throws IOException {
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

            Observed.restart(b, traffic);
            assertThat(authority("identify", "b")).contains("has proved");
            traffic.advance(Observed.SOME);
        });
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
