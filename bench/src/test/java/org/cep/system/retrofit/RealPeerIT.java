package org.cep.system.retrofit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cep.system.faults.Observed.status;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import org.cep.bench.lab.Authority;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.Daemon;
import org.cep.bench.lab.Host;
import org.cep.bench.lab.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** open61850, a stack that shares no code with ours, publishes, serves and supervises through two CEPs. */
@Isolated("The supervisor notes any frame that is late")
class RealPeerIT {
    private static final Path PYTHON = ThreeBays.ROOT.resolve("bench/target/peers/bin/python");
    private static final Path PEER = ThreeBays.ROOT.resolve("bench/src/test/python/peer.py");

    @Test
    void supervisorSeesNoGapDuplicateOrTimeoutWhileKeysChange() throws IOException {
        assertThat(PYTHON)
                .as("open61850, which bench/src/test/sh/peers installs")
                .isExecutable();
        try (Lab lab = Lab.open()) {
            Box near = lab.addBox(
                    ThreeBays.Q2, ThreeBays.QUICK.withAlgorithm("AES-256-GCM").withProtection("rekey-after: 1s"));
            Box far = lab.addBox(ThreeBays.Q1, ThreeBays.QUICK);
            Host publisher = near.attachDeviceHost("203.0.113.1/24");
            Host subscriber = far.attachDeviceHost("203.0.113.2/24");
            Authority authority = lab.authority();
            authority.command("import-scl", ThreeBays.SCD).output();
            authority.awaitListening();
            near.enroll(authority
                    .command(
                            "invite",
                            near.name(),
                            "--ied",
                            ThreeBays.Q2,
                            "--ied",
                            ThreeBays.MU,
                            "--device",
                            near.devices().getFirst())
                    .output());
            far.enroll(authority.invite(far.name(), far.devices()));
            lab.boxes().forEach(box -> box.daemon().start());
            lab.boxes().forEach(Box::awaitReady);

            Daemon peer = publisher.daemon(
                    "open61850",
                    () -> publisher.command(
                            PYTHON,
                            "-B",
                            PEER,
                            "publish",
                            ThreeBays.SCD,
                            near.devices().getFirst()));
            peer.start();
            peer.awaitLog("publishing");
            long rekeys = status(near).rekeys();
            JsonNode report =
                    new ObjectMapper().readTree(subscriber.run(PYTHON, "-B", PEER, "subscribe", "203.0.113.1", 4));

            assertThat(report.path("streams"))
                    .extracting(JsonNode::asText)
                    .containsExactly("Q2_RELAYPROT/LLN0$GO$Trip", "Q1_MU01");
            assertThat(report.path("events"))
                    .extracting(JsonNode::asText)
                    .containsExactly("NEW_STREAM", "STATE_CHANGE");
            assertThat(report.required("missed").asInt()).isZero();
            assertThat(report.required("malformed").asInt()).isZero();
            assertThat(report.path("vendor").asText()).contains("served through two CEPs");
            assertThat(status(near).rekeys()).isGreaterThan(rekeys);
            assertThat(status(far).frames("opened")).isGreaterThan(2400);
        }
    }
}
