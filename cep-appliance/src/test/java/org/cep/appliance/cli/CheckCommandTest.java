package org.cep.appliance.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckCommandTest {
    @Test
    void ruleThatCannotWorkIsAFault(@TempDir Path folder) throws IOException {
        Run run = Run.of("check", "--config", Run.config(folder, "{preset: mms, from: bus}"));

        assertThat(run.status()).isOne();
        assertThat(run.out()).doesNotContain("is valid");
        assertThat(run.err()).contains("one direction only", "add 'preset: arp'");
        assertThat(Run.of("check", "--config", Run.config(folder, "arp, mms")).status())
                .isZero();
    }

    @Test
    void controlAddressOnTheDevicePortIsNotToBeFlushed(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("cep.yaml"),
                "state: state\nports: {device: lo, bus: eth1}\ncontrol: {listen: '127.0.0.1:61851'}\n");
        Run run = Run.of("check", "--config", file);

        assertThat(run.status()).isOne();
        assertThat(run.err())
                .contains("set ports.device to eth1 and ports.bus to lo")
                .doesNotContain("flush");
    }
}
